package providers

import "github.com/driftvet/driftvet/graph"

// adoptedID returns the id of the default object that an instance takes over, as its VPC gives it.
func adoptedID(in Instance) string {
	attribute := recordOf(in.Type).adopts
	if vpc, _, ok := in.Referent(in.text("vpc_id")); ok && vpc.Type == "aws_vpc" && !vpc.IsData {
		return keyText(vpc.Attribute(attribute))
	}
	return in.text(attribute)
}

// mayBe reports whether an object that is named by a generated id can be of the record's type. Few ids are those of a
// default object, so that takes a reference.
func (r *record) mayBe(in Instance, o graph.Resource) bool {
	other, attribute, isReference := in.Referent(o.Key)
	if r.adopts != "" {
		return isReference && (other.Type == r.kind || attribute == r.adopts)
	}
	return !isReference || r.name != "id" || other.Type == r.kind
}
