package modules

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

var storageModules = []*Module{
	{
		Name: "community.general.filesystem", traits: graph.HoldsData, shows: "fstype",
		manages: entry{kind: "filesystem", name: "dev", spell: cleaned, created: "is created", more: filesystemClaims},
	},
	{
		Name: "community.general.parted", traits: graph.HoldsData, shows: "label", manages: entry{
			kind: "partition", name: "number", qualifiers: "device", created: "is created", states: stated, more: partitionTable,
		},
	},
	{
		Name: "community.general.lvg", traits: graph.HoldsData, shows: "pvs", manages: entry{
			kind: "volume_group", name: "vg", created: "is created", forcedBy: "reset_vg_uuid reset_pv_uuid", forced: "given new UUIDs",
			states: states{usual: graph.Present, present: "present active inactive", absent: graph.Absent, started: "active", stopped: "inactive"},
		},
	},
	{Name: "community.general.lvol", traits: graph.HoldsData, identity: "vg lv snapshot thinpool", shows: "vg lv snapshot thinpool state size", manages: custom(volumeClaims)},
	{Name: "community.general.zfs", traits: graph.HoldsData, manages: entry{kind: "zfs", name: "name", created: "is created", states: stated, more: zfsProperties}},
	{Name: "community.general.zpool", traits: graph.HoldsData, needsCollection: true, manages: entry{kind: "zpool", name: "name", created: "is created"}},
	{
		Name: "community.general.btrfs_subvolume", traits: graph.HoldsData, needsCollection: true,
		selects: []selector{{by: "filesystem_device filesystem_label filesystem_uuid", isLoose: true}},
		manages: entry{kind: "btrfs_subvolume", name: "name", spell: cleaned, created: "is created", forcedBy: "snapshot_conflict=clobber", forced: "recreated"},
	},
	{
		Name: "community.general.crypttab", traits: graph.HoldsData, shows: "backing_device", secrets: "password",
		manages: entry{kind: "crypttab", name: "name", file: "path=/etc/crypttab", created: "is added", states: stated, settings: plain("backing_device")},
	},
	{
		Name: "community.crypto.luks_device", traits: graph.HoldsData, secrets: "new_passphrase remove_passphrase", manages: entry{
			kind: "luks", name: "device", spell: cleaned, created: "is created",
			states: states{usual: graph.Present, present: "present opened", absent: graph.Absent, started: "opened", stopped: "closed"},
		},
	},
}

// filesystemClaims needs force: without it, the module fails where it finds another type.
func filesystemClaims(c *call, filesystem graph.Resource) {
	if !isYes(c.text("force")) {
		return
	}
	c.set(filesystem, setting{argument: "fstype"})
	if !c.flag("resizefs", false) && !c.has("uuid") {
		c.repeats("force", filesystem, "wiped and made anew")
	}
}

// partitionTable claims the default too, since the module replaces a table of another type, with all its partitions.
func partitionTable(c *call, _ graph.Resource) {
	if label := c.textOr("label", "msdos"); c.text("state") == graph.Present {
		c.demand("label", c.resource("disk", c.text("device")), "label", label, "gets a partition table of type "+graph.Display(label))
	}
}

func volumeClaims(c *call) {
	name := c.textOr("snapshot", c.textOr("lv", c.text("thinpool")))
	if name == "" {
		return
	}
	volume := c.within(c.resource("logical_volume", name), c.text("vg"))
	c.heldBy(volume, "volume_group", c.text("vg"))
	if !c.state(volume, "is created") {
		return
	}
	// Only force lets a volume shrink back. A size that is relative or a share depends on the disk.
	if size := c.text("size"); isYes(c.text("force")) && c.flag("shrink", true) && quantity().MatchString(folded(size)) && size[0] != '-' {
		c.set(volume, typed("size"))
	}
}

func zfsProperties(c *call, dataset graph.Resource) {
	properties, _ := c.value("extra_zfs_properties").Fields()
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if text, isText := properties[name].Text(); isText && graph.Known(name) {
			unless(c.claim("extra_zfs_properties", graph.Claim{
				Resource: dataset, Aspect: graph.Aspect("property " + name), Demand: graph.Text(text).AsSecret(), Says: "gets its property " + name,
			}), mayBeOneValue)
		}
	}
}
