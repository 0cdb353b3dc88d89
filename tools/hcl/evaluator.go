package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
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
	// What each of those would have been taken to be on the prior side, in words.
	overriddenGuesses map[string]string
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
	constraints    map[*block]constraint
	downloads      map[string]download
	// The syntax errors in all that has been loaded.
	unread []*fault

	root  *module
	given map[string]*givenValue
	// Rules have all the functions that other expressions have, and two more.
	functions, ruleFunctions *hcl.EvalContext
	// This is for what cannot refer to anything: a template, or the value of a variable.
	bareContext *hcl.EvalContext
	// The templates that have been parsed, by name and text.
	templates map[[2]string]hclsyntax.Expression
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
		templates: map[[2]string]hclsyntax.Expression{}, constraints: map[*block]constraint{},
	}
	e.functions = &hcl.EvalContext{Functions: e.allFunctions()}
	e.ruleFunctions = e.functions.NewChild()
	e.ruleFunctions.Functions = e.functionsForRules()
	e.bareContext = (&scope{evaluator: e}).context()
	e.readDownloads()
	e.root = &module{evaluator: e, configuration: e.configurationIn(disk.folder)}
	return e
}

// notePanic hears of each panic that is turned into a fault. Only tests listen.
var notePanic = func(thrown any, stack []byte) {}

// evaluate gives the current node the attribute as its source. An error becomes an unknown value.
func (e *evaluator) evaluate(source *attribute, context *hcl.EvalContext) (value cty.Value) {
	e.current.source = source
	defer func() {
		if thrown := recover(); thrown != nil {
			if _, isFault := thrown.(*fault); isFault {
				panic(thrown)
			}
			notePanic(thrown, debug.Stack())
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
	if err := e.budget.spendOn(source.place, value); err != nil {
		return faultAt(source.place, "this value is "+err.Error(), remedyForSize).value()
	}
	return value
}

func (e *evaluator) faultInExpression(problems hcl.Diagnostics, context *hcl.EvalContext) *fault {
	var read []cty.Value
	for _, input := range e.current.inputs {
		read = append(read, input.allMarks())
	}
	for ; context != nil; context = context.Parent() {
		for _, value := range context.Variables {
			read = append(read, value)
		}
	}
	if err := e.budget.spendOn(e.current.source.place, read...); err != nil {
		return faultAt(e.current.source.place, "this expression fails, and what it reads is "+err.Error(), remedyForSize)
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
