//go:build integration

package graphview

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const kubeletFile = "/etc/kube/café 100%.conf"

func project(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// crowded has more resources than a list shows at first, in one role.
func crowded() fstest.MapFS {
	var tasks strings.Builder
	for i := range 150 {
		fmt.Fprintf(&tasks, "- file: {path: /srv/site%03d, state: directory}\n", i)
	}
	return project(map[string]string{"site.yml": "- {hosts: all, roles: [sites]}", "roles/sites/tasks/main.yml": tasks.String()})
}

func (b tab) search(query string) {
	b.t.Helper()
	b.do(slash, chromedp.KeyEvent(query))
}

func (b tab) resize(width, height int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
}

func TestChromiumShowsWhatEachTopicHas(t *testing.T) {
	b := open(t, documentOf(t, estate(t)))
	const peers = "/var/peers/{{ inventory_hostname }}"
	for _, view := range []struct {
		query, title string
		resources    []string
	}{
		{"kubernetes/node", "role kubernetes/node", []string{kubeletFile, peers, "package:kubelet"}},
		{"role etcd", "role etcd/node", []string{"/var/lib/etcd"}},
		{"scripts", "role scripts", nil},
		{"db1", "host db1", []string{"/var/lib/etcd", peers}},
		{"web", "group web", []string{kubeletFile, "/etc/kube", "package:kubelet", peers}},
		{"live", "group live", []string{kubeletFile, "/etc/kube", "/var/lib/etcd", peers, "package:kubelet"}},
		{"modules/bucket", "module modules/bucket", []string{"aws_s3_bucket:acme-logs", "aws_s3_bucket:acme-scratch"}},
		{"envs/test", "module envs/test", []string{"aws_s3_bucket:acme-scratch"}},
		{"module.shop", "module modules/site", []string{"aws_s3_bucket:acme-logs"}},
	} {
		b.search(view.query + kb.Enter)
		b.shows("h1", view.title)
		b.shows("main .label", view.resources...)
	}
	b.shows(".unseen summary", "acme_widget: not modelled ×1")

	b.follow("#group=web")
	b.shows("main h2", "Lands here3", "Managed elsewhere by its plays1")
	b.do(click("main a[title='host web2']"))
	b.shows("h1", "host web2")
	b.do(click("main a[title='group live']"))
	b.shows("main a[title='package:kubelet'] .below", "is installed · role kubernetes/node · on 2 of 3 hosts")
}

func TestChromiumKeepsNamesakesAndUnlistedGroupsApart(t *testing.T) {
	b := open(t, documentOf(t, project(map[string]string{
		"a/site.yml": "- {hosts: all, roles: [common]}", "a/roles/common/tasks/main.yml": "- package: {name: curl}",
		"b/site.yml": "- {hosts: web, roles: [common]}", "b/roles/common/tasks/main.yml": "- package: {name: vim}",
	})))
	b.follow("#role=common")
	b.shows("main .label", "common (a/roles/common)", "common (b/roles/common)", "package:curl", "package:vim")
	b.do(click("main a[href='#role=b/roles/common']"))
	b.shows("main .label", "package:vim")
	b.do(click("main a[title='group web']"))
	b.shows("main dt", "hosts", "playbooks", "may also get", "roles")
	b.shows("main dd code", "b/site.yml", "a/site.yml")
}

func TestChromiumSaysWhyAResultMatched(t *testing.T) {
	b := open(t, documentOf(t, estate(t)))
	for query, reasons := range map[string][]string{
		"agent":          {"task: Install the agent"},
		"kubelet":        {"name matches", "task: Configure the kubelet"},
		"etcd/node":      {"name matches", "role: etcd/node"},
		"agent node":     {"task: Install the agent · role: kubernetes/node"},
		"module.scratch": {"called as: module.scratch", "address: module.scratch.aws_s3_bucket.this"},
		"host db":        {"kind: host · name matches"},
		"(":              nil,
	} {
		b.search(query)
		b.shows("#results .why", reasons...)
		b.press(kb.Escape, kb.Escape)
	}
}

func TestChromiumShowsTheCallThatMakesAResource(t *testing.T) {
	b := open(t, documentOf(t, estate(t)))
	b.follow("#r=aws_s3_bucket:acme-scratch")
	b.shows("article:first-child .call", "module.scratch at envs/test/main.tf:1 in root envs/test")
	b.do(click("article .call a"))
	b.shows("h1", "module modules/bucket")

	b = open(t, documentOf(t, project(map[string]string{
		"live/terragrunt.hcl": `terraform { source = "../bucket" }`, "bucket/main.tf": `resource "aws_s3_bucket" "this" { bucket = "logs" }`,
	})))
	b.follow("#r=aws_s3_bucket:logs")
	b.shows("article .call", "Terragrunt unit at live/terragrunt.hcl:1 in root live")
}

func TestChromiumShowsBothSidesOnOneScreen(t *testing.T) {
	const areInSight = `[...document.querySelectorAll(".sides .card")].map(card => card.getBoundingClientRect())
		.filter(box => box.width > 100 && box.left >= 0 && box.right <= innerWidth && box.bottom <= innerHeight).length === 2`
	b := open(t, documentOf(t, estate(t)))
	for _, size := range [][2]int64{{1280, 720}, {800, 600}, {390, 740}} {
		b.resize(size[0], size[1])
		b.follow("#r=" + url.PathEscape(kubeletFile))
		b.shows(".sides .card strong", "role tidy", "role kubernetes/node")
		b.shows(".sides .chip.disputed", "gets mode 0755", "gets mode 0600")
		b.shows(".sides .route", "on /etc/kube")
		b.holds(areInSight)

		// Here both sides are one block, and only the calls tell them apart.
		b.follow("#r=aws_s3_bucket:acme-logs")
		b.shows(".sides .call .place", "envs/live/main.tf:5", "envs/live/main.tf:1", "modules/site/main.tf:1")
		b.holds(areInSight)
	}
}

func TestChromiumSaysInEveryViewThatOwnersMayBeMissing(t *testing.T) {
	b := open(t, documentOf(t, estate(t)))
	for anchor, title := range map[string]string{
		"#overview": "Who manages what", "#r=package:kubelet": "package:kubelet", "#role=tidy": "role tidy", "#group=db": "group db",
		"#host=db1": "host db1", "#module=envs/live": "module envs/live", "#gone": "This link leads nowhere",
	} {
		b.follow(anchor)
		b.shows("h1", title)
		b.shows(".caveat summary", "Owners may be missing: 1 task not modelled, 1 Terraform block not modelled and 2 more")
	}
	b.do(click(".caveat summary"))
	b.shows(".caveat p", "1 missing role, 1 resource not fully named")

	whole := documentOf(t, crowded())
	b = open(t, whole)
	b.shows("h1", "Who manages what")
	b.shows(".caveat")
	open(t, New(whole.result, whole.index, whole.index.Resources()[:1], "test")).
		shows(".caveat", "Owners may be missing: this page holds only a part of the project")
}

func TestChromiumFollowsEncodedLinksAndReportsDeadOnes(t *testing.T) {
	b := open(t, documentOf(t, estate(t)))
	once := url.PathEscape(kubeletFile)
	for _, anchor := range []string{"#r=" + kubeletFile, "#r=" + once, "#r=" + strings.ToLower(once), "#r%3D" + once, "#r=" + url.PathEscape(once)} {
		b.follow("#role=kubernetes%2Fnode")
		b.shows("h1", "role kubernetes/node")
		b.follow(anchor)
		b.shows("h1", kubeletFile)
	}
	b.follow("#r=%E0%A4%A")
	b.shows("h1", "This link leads nowhere")
	b.follow("#r=%2Fopt%2Fetcd")
	b.reload()
	b.shows(".dead code", "/opt/etcd")
	b.shows("main .label", "/var/lib/etcd", "etcd/node")
}

func TestChromiumKeepsTheFocus(t *testing.T) {
	b := open(t, documentOf(t, crowded()))
	b.focusIsOn("h1")
	b.search("site0")
	b.press(kb.ArrowDown, kb.ArrowDown)
	b.focusIsOn("#results [title='/srv/site001']")

	// However long the list is, the detail is one key away, and one key leads back.
	for _, key := range []string{kb.Tab, kb.Escape, kb.Enter, kb.Enter} {
		b.press(key)
		b.focusIsOn("h1")
		b.press(kb.Escape)
		b.focusIsOn("#results [title='/srv/site001']")
	}

	b.press(kb.Tab, kb.Tab, kb.Enter)
	b.shows("h1", "role sites")
	b.focusIsOn("h1")
	b.run(`document.querySelector("main .owners .more").focus()`)
	b.press(kb.Enter)
	b.focusIsOn("main [title='/srv/site100']")

	// A narrow window hides the lists, but never with the focus in them.
	b.resize(390, 740)
	b.shows("#results h2")
	b.press(kb.Escape)
	b.focusIsOn("#results [title='/srv/site001']")
	b.press(kb.ArrowUp, kb.Enter)
	b.shows("h1", "/srv/site000")
	b.focusIsOn("h1")
	b.shows("#results h2")
}

func TestChromiumGoesBackToThePlace(t *testing.T) {
	const place = `[document.querySelector("h1").textContent, document.querySelector("#search").value,
		lists.scrollTop, detail.scrollTop, document.querySelector("#results [aria-current]")?.title].join()`
	isAt := func(want string) string { return place + ` === "` + want + `"` }
	b := open(t, documentOf(t, crowded()))
	b.search("sites" + kb.Enter)
	b.shows("h1", "role sites")
	b.do(click("main .owners .more"))
	b.run(`document.querySelector("main [title='/srv/site120']").focus(); lists.scrollTop = 200; detail.scrollTop = 5000`)
	b.press(kb.Enter)
	b.shows("h1", "/srv/site120")
	b.search("site007" + kb.Enter)
	b.holds(isAt("/srv/site007,site007,0,0,/srv/site007"))

	b.run("history.back()")
	b.shows("h1", "/srv/site120")
	b.focusIsOn("#search")
	b.run("history.back()")
	b.holds(isAt("role sites,sites,200,5000,role sites"))
	b.focusIsOn("main [title='/srv/site120']")

	b.run("history.go(2)")
	b.holds(isAt("/srv/site007,site007,0,0,/srv/site007"))
	b.run("history.go(-2)")
	b.shows("h1", "role sites")
	b.run("detail.scrollTop = 300")
	b.reload()
	b.holds(isAt("role sites,sites,200,300,role sites"))
}
