package main

// Each value is worked out once, when it is first needed, and remembers what it was made from.

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A node is a value that has been asked for, with what it was worked out from.
type node struct {
	key   string
	value cty.Value
	// Where it is written; nil for a value that is only put together from others.
	source *attribute
	inputs []*node

	isDone bool
	// Whether its expression has met a secret, or gives a sensitive variable its value.
	isSecret bool
	depth    int
	// The node that read this one last, which saves listing it again on each turn of a loop.
	lastReader *node
	// The first fault that its expression met. Some operators drop the mark that would tell.
	fault *fault
	// The stand-ins that references inside try() or can() have read.
	metStandIns []*standIn
	// How many calls of try() or can(), and of templatefile(), its expression is inside.
	tryDepth, templateDepth int
	// How many loops over a secret it is inside. As in Terraform, their variables bear no mark.
	secretLoops int

	// These are kept because many resources may ask for them.
	knownDigest string
	knownMarks  cty.Value
	blamed      *place
}

// remember computes a value once, and notes it as an input of the one that is being computed.
func (e *evaluator) remember(key string, at place, compute func() cty.Value) cty.Value {
	reader := e.current
	n := e.nodes[key]
	if n == nil {
		if reader.depth >= referenceDepthMax {
			message := fmt.Sprintf("this ends a chain of references that is over the limit of %d", referenceDepthMax)
			return faultAt(at, message, remedyForSize).value()
		}
		e.budget.spend(stepsPerNode, at)
		n = &node{key: key, depth: reader.depth + 1}
		e.nodes[key] = n
		e.computeAs(n, compute)
	}
	if !n.isDone {
		address, _, _ := strings.Cut(key, purposeSeparator)
		return faultAt(at, fmt.Sprintf("`%s` depends on itself", address), "break the circle of references").value()
	}
	if n.lastReader != reader {
		n.lastReader, reader.inputs = reader, append(reader.inputs, n)
	}
	return n.value
}

// In a node's key, this parts an address from what is remembered about it.
const purposeSeparator = "\x00"

func keyFor(address, purpose string) string { return address + purposeSeparator + purpose }

func (e *evaluator) computeAs(n *node, compute func() cty.Value) {
	reader := e.current
	e.current = n
	defer func() { e.current = reader }()
	n.value = compute()
	if !n.value.IsKnown() {
		n.value = n.faultBehind(n.value).value()
	}
	n.isDone = true
}

// faultBehind says why a value, or a part of it, is unknown. The value is this node's or comes from it.
func (n *node) faultBehind(value cty.Value) *fault {
	if marked := provenanceOf(value).fault; marked != nil {
		return marked
	}
	seen := map[*node]bool{}
	for queue := []*node{n}; len(queue) > 0; queue = queue[1:] {
		if queue[0].fault != nil {
			return queue[0].fault
		}
		for _, input := range queue[0].inputs {
			if !seen[input] && !input.value.IsWhollyKnown() {
				if marked := provenanceOf(input.value).fault; marked != nil {
					return marked
				}
				seen[input], queue = true, append(queue, input)
			}
		}
	}
	problem := faultAt(place{}, "this cannot be worked out without Terraform", remedyForSize)
	if n.source != nil {
		problem.place = n.source.place
	}
	return problem
}

// Nodes with other purposes serve to compare a resource with its earlier self, which only one side does.
var askedOnBothSides = regexp.MustCompile(`^(|argument .*|given|default|file|each|size|shared|whole|all)$`)

// digest changes when the value does or, if that has failed, when anything that it is made from does.
func (n *node) digest() string {
	if n.knownDigest == "" {
		text := jsonOf(n.value)
		if !n.value.IsWhollyKnown() {
			if n.source != nil {
				text += strings.Join(strings.Fields(n.source.text), " ")
			}
			parts := nameSet{}
			for _, input := range n.inputs {
				if _, purpose, _ := strings.Cut(input.key, purposeSeparator); askedOnBothSides.MatchString(purpose) {
					parts[input.digest()] = true
				}
			}
			text += strings.Join(sortedKeys(parts), "")
		}
		n.knownDigest = digest(text)
	}
	return n.knownDigest
}

// allMarks is a small value with the marks that are anywhere within the node's.
func (n *node) allMarks() cty.Value {
	if n.knownMarks.Type() == cty.NilType {
		n.knownMarks = null.WithMarks(marksWithin(n.value))
	}
	return n.knownMarks
}
