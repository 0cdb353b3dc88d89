package main

// Addresses are spelt as in Terraform: module.service["api"].aws_subnet.private[0].

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

func joinPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func firstName(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

func spellKey(key cty.Value) string {
	if key.IsNull() {
		return ""
	}
	return "[" + jsonOf(key) + "]"
}

// nameIn is empty for a step that is an index.
func nameIn(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

func spellSteps(steps hcl.Traversal) string {
	address := ""
	for _, step := range steps {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			address += spellKey(index.Key)
		} else {
			address = joinPath(address, nameIn(step))
		}
	}
	return address
}

var keyInAddress = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

var firstInAddress = regexp.MustCompile(`^(?:data\.)?[^.\[]*\.[^.\[]*(` + keyInAddress.String() + `)?`)

// splitAddress parts module.a[0].aws_subnet.b into module.a, [0] and aws_subnet.b.
func splitAddress(address string) (name, key, rest string) {
	parts := firstInAddress.FindStringSubmatch(address)
	if parts == nil {
		return "", "", ""
	}
	return strings.TrimSuffix(parts[0], parts[1]), parts[1], strings.TrimPrefix(address[len(parts[0]):], ".")
}

func withoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	return keyInAddress.ReplaceAllString(address, "")
}

// isWithin says whether the address is `outer`, one of its instances, or something inside it.
func isWithin(address, outer string) bool {
	rest := strings.TrimPrefix(address, outer)
	return len(rest) < len(address) && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

var notInLabel = regexp.MustCompile(`[^\pL\pN_]+`)

// labelFrom joins names and keys into one word, such as service-api-private-0.
func labelFrom(parts ...string) string {
	return strings.Trim(notInLabel.ReplaceAllString(strings.Join(parts, "-"), "-"), "-")
}
