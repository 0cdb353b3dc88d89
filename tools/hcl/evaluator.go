package main

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// common is what the two sides of a comparison share.
type common struct {
	rules  *rules
	report *report
	// The value of path.cwd. It is the later side's on both, as a name is often made from it.
	workingFolder string
	// The values that --var gives to data sources and outputs, by address.
	overrides map[string]*override
	// The id of the resource that each generated name belongs to.
	generatedNames map[string]string
	// The source and version that were last asked of each downloaded module's folder.
	askedOfDownloads map[string]string
	filesRead        nameSet
}

// evaluator works out one side's values, each when it is first needed.
type evaluator struct {
	*common
	tree tree
	disk *diskTree
	// What is there before this side is applied; nil if nothing is.
	prior priorSide
	// What there is to say of the prior side, if that is a folder.
	priorReport *report
	// Whether this is itself the prior side, whose apply is long over.
	isPrior bool

	configurations map[string]*configuration
	typesByFolder  map[string]nameSet
	downloads      map[string]download
	// The syntax errors in all that has been loaded.
	unread []*fault

	root      *module
	given     map[string]*givenValue
	functions *hcl.EvalContext
	budget    budget

	nodes   map[string]*node
	current *node
	handles map[string]attributeSource
	// The resources whose ids have been read, by id, and those that stand-ins have made up, by address.
	byID   map[string]*instance
	madeUp map[string]*instance

	// The blocks that have been searched for scaling resources, and what was found.
	sizes        []*expansion
	descriptions []*description
}

func newEvaluator(shared *common, files tree, disk *diskTree) *evaluator {
	e := &evaluator{
		common: shared, tree: files, disk: disk,
		configurations: map[string]*configuration{}, typesByFolder: map[string]nameSet{},
		downloads: map[string]download{}, given: map[string]*givenValue{},
		nodes: map[string]*node{}, current: &node{}, handles: map[string]attributeSource{},
		byID: map[string]*instance{}, madeUp: map[string]*instance{},
	}
	e.functions = &hcl.EvalContext{Functions: e.allFunctions()}
	e.readDownloads()
	e.root = &module{evaluator: e, configuration: e.configurationIn(disk.folder)}
	return e
}

// A node is a value that has been asked for, with what it was worked out from.
type node struct {
	key   string
	value cty.Value
	// Where it is written; nil for a value that is only put together from others.
	source *attribute
	inputs []*node

	isDone bool
	// Whether it is the value of a sensitive variable, which is marked only once it has been read.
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
}

// remember computes a value once, and notes it as an input of the one that is being computed.
func (e *evaluator) remember(key string, at place, compute func() cty.Value) cty.Value {
	reader := e.current
	n := e.nodes[key]
	if n == nil {
		if reader.depth >= referenceDepthMax {
			return faultAt(at, fmt.Sprintf("this ends a chain of references that is over the limit of %d", referenceDepthMax),
				remedyForSize).value()
		}
		e.budget.spend(1, at)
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

// evaluate gives the current node the attribute as its source. An error becomes an unknown value.
func (e *evaluator) evaluate(source *attribute, context *hcl.EvalContext) (value cty.Value) {
	e.current.source = source
	defer func() {
		if thrown := recover(); thrown != nil {
			if _, isFault := thrown.(*fault); isFault {
				panic(thrown)
			}
			// The libraries panic on a few odd values. What they say then may quote one.
			value = faultAt(source.place, "this expression cannot be evaluated", remedyForSize).value()
		}
	}()
	if source.instrumented == nil {
		source.instrumented = instrument(source.syntax)
	}
	value, problems := source.instrumented.Value(context)
	if problems.HasErrors() {
		return e.faultInExpression(problems, context).value()
	}
	size := sizeUpTo(value, valueSizeMax)
	e.budget.spend(size/4, source.place)
	if size > valueSizeMax {
		return faultAt(source.place, fmt.Sprintf("this value is over the limit of %d elements", valueSizeMax),
			remedyForSize).value()
	}
	return value
}

func (e *evaluator) faultInExpression(problems hcl.Diagnostics, context *hcl.EvalContext) *fault {
	var read []cty.Value
	for _, input := range e.current.inputs {
		read = append(read, input.value)
	}
	for ; context != nil; context = context.Parent() {
		for _, value := range context.Variables {
			read = append(read, value)
		}
	}
	for _, value := range read {
		e.budget.spend(sizeUpTo(value, valueSizeMax)/4, e.current.source.place)
	}
	origin := provenanceOf(read...)
	problem := faultFrom(problems, origin.isSecret || e.current.isSecret ||
		strings.Contains(e.current.source.text, "sensitive("))
	if problem.File == "" {
		problem.place = e.current.source.place
	}
	problem.standIns = origin.standIns
	if len(origin.standIns) > 0 {
		problem.message += fmt.Sprintf("; it was evaluated with a stand-in for `%s`", origin.standIns[0].address)
	}
	return problem
}

// valueOf evaluates an attribute as a node of its own.
func (e *evaluator) valueOf(key string, source *attribute, context *hcl.EvalContext) cty.Value {
	return e.remember(key, source.place, func() cty.Value { return e.evaluate(source, context) })
}
