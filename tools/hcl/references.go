package main

import (
	"fmt"
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A scope says what the names in an expression mean.
type scope struct {
	evaluator *evaluator
	// The module that it is written in; nil in a template, a variable's value or a provider's rule.
	module *module
	// Names whose values are worked out only if they are used.
	lazy map[string]func() cty.Value
}

var scopeType = cty.Capsule("scope", reflect.TypeOf(scope{}))

// No expression can spell this name.
const scopeKey = "the scope"

func (s *scope) context() *hcl.EvalContext {
	return withVariables(s.evaluator.functions, map[string]cty.Value{scopeKey: cty.CapsuleVal(scopeType, s)})
}

// contextForRule is for an expression in a provider's rules, which sees only the names given and
// the rule's locals.
func (e *evaluator) contextForRule(locals map[string]*attribute, names map[string]func() cty.Value) *hcl.EvalContext {
	capsule := cty.CapsuleVal(scopeType, &scope{evaluator: e, lazy: names})
	context := withVariables(e.ruleFunctions, map[string]cty.Value{scopeKey: capsule})
	for name, local := range locals {
		local := local
		names[name] = func() cty.Value { return e.evaluate(local, context) }
	}
	return context
}

func withVariables(parent *hcl.EvalContext, variables map[string]cty.Value) *hcl.EvalContext {
	context := parent.NewChild()
	context.Variables = variables
	return context
}

func variableIn(context *hcl.EvalContext, name string) (cty.Value, bool) {
	for ; context != nil; context = context.Parent() {
		if value, isThere := context.Variables[name]; isThere {
			return value, true
		}
	}
	return cty.NilVal, false
}

func scopeIn(context *hcl.EvalContext) *scope {
	capsule, _ := variableIn(context, scopeKey)
	return capsule.EncapsulatedValue().(*scope)
}

func (s *scope) resolve(steps hcl.Traversal, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	e, root := s.evaluator, steps.RootName()
	e.budget.spend(1, placeOf(steps.SourceRange()))
	if value, isThere := variableIn(context, root); isThere {
		return e.traverse(value, steps[1:])
	}
	if compute := s.lazy[root]; compute != nil {
		return e.traverse(compute(), steps[1:])
	}
	length := 2
	if root == "data" || root == "ephemeral" {
		length = 3
	}
	if s.module == nil || len(steps) < length || nameIn(steps[length-1]) == "" {
		// In a .tfvars file, the word may be a secret that lacks its quotes.
		return cty.DynamicVal, errorAt(steps.SourceRange(), "this name means nothing here; text needs quotes")
	}
	value, rest := s.module.lookUp(steps[:length], steps[length:])
	return e.traverse(value, rest)
}

// lookUp returns what an address names, and the steps that are still to be taken from there.
func (m *module) lookUp(name, rest hcl.Traversal) (cty.Value, hcl.Traversal) {
	e, address, at := m.evaluator, spellSteps(name), placeOf(name.SourceRange())
	switch address {
	case "path.module":
		return cty.StringVal(relativePath(e.disk.folder, m.configuration.folder)), rest
	case "path.root":
		return cty.StringVal("."), rest
	case "path.cwd":
		return cty.StringVal(e.workingFolder), rest
	case "terraform.workspace":
		return e.workspace(at), rest
	}
	if source := m.configuration.locals[nameIn(name[1])]; source != nil && name.RootName() == "local" {
		return e.valueOf(joinPath(m.address, address), source, m.context()), rest
	}
	declared := m.configuration.blocks[address]
	switch {
	case declared == nil || declared.kind == "output" || declared.kind == "provider":
		return m.undeclared(address, at).value(), nil
	case declared.fault != nil:
		return declared.fault.value(), nil
	case declared.kind == "variable":
		return m.variable(declared), rest
	}
	return m.expand(address).lookUp(rest)
}

func (m *module) undeclared(address string, at place) *fault {
	problem := faultAt(at, fmt.Sprintf("`%s` is not declared", address), remedyForSource)
	if unread := m.configuration.unread; len(unread) > 0 {
		problem = faultAt(unread[0].place,
			fmt.Sprintf("%s; `%s` is needed, and may be declared here", unread[0].message, address), unread[0].help)
	}
	return problem
}

// An attributeSource is a resource, a module or a stand-in, whose attributes are worked out one by
// one. `next` is the step that will be taken from the attribute, or nil; it shows what shape a
// stand-in must have.
type attributeSource interface {
	attribute(name string, next hcl.Traverser) cty.Value
}

// No schema says which attributes a resource has. So its object holds this key, which leads back to
// its source for any attribute that the object lacks.
const handleKey = "__address"

func (e *evaluator) handleTo(address string, source attributeSource, members map[string]cty.Value) cty.Value {
	e.handles[address] = source
	if members == nil {
		members = map[string]cty.Value{}
	}
	members[handleKey] = cty.StringVal(address)
	return cty.ObjectVal(members)
}

func (e *evaluator) sourceBehind(value cty.Value) attributeSource {
	if !isMapping(value) || !value.Type().IsObjectType() || !value.Type().HasAttribute(handleKey) {
		return nil
	}
	value, _ = value.Unmark()
	address, _ := textOf(value.GetAttr(handleKey))
	return e.handles[address]
}

func firstStep(steps hcl.Traversal) hcl.Traverser {
	if len(steps) == 0 {
		return nil
	}
	return steps[0]
}

func (e *evaluator) traverse(value cty.Value, steps hcl.Traversal) (cty.Value, hcl.Diagnostics) {
	for index, step := range steps {
		if !value.IsKnown() {
			value = cty.DynamicVal.WithSameMarks(value)
			break
		}
		name := nameIn(step)
		if key, isIndex := step.(hcl.TraverseIndex); isIndex && key.Key.Type() == cty.String {
			name, _ = textOf(key.Key)
		}
		if source := e.sourceBehind(value); source != nil && name != "" && !value.Type().HasAttribute(name) {
			if found := source.attribute(name, firstStep(steps[index+1:])); found.Type() != cty.NilType {
				value = found.WithMarks(outerMarks(value))
				continue
			}
		}
		// Some of HCL's checks panic on a marked value.
		bare, marks := value.Unmark()
		next, problems := step.TraversalStep(bare)
		if problems.HasErrors() {
			e.noteRead(value)
			return cty.DynamicVal, problems
		}
		value = next.WithMarks(marks)
	}
	e.noteRead(value)
	if !value.IsKnown() && e.current.fault == nil {
		e.current.fault = provenanceOf(value).fault
	}
	return value, nil
}

func (e *evaluator) noteRead(read cty.Value) {
	e.current.isSecret = e.current.isSecret || read.HasMark(sensitive)
	if e.current.tryDepth > 0 {
		e.current.metStandIns = append(e.current.metStandIns, standInsOn(read)...)
	}
}

func (e *evaluator) index(collection, key cty.Value, span hcl.Range) (cty.Value, hcl.Diagnostics) {
	// The key would be part of the stand-in's name, and of its value.
	if e.sourceBehind(collection) != nil && (key.HasMark(sensitive) || e.current.secretLoops > 0) {
		problem := faultAt(placeOf(span), "a sensitive key cannot be looked up in a stand-in", remedyForSize)
		return e.traverse(problem.value(), nil)
	}
	if !key.IsKnown() {
		return cty.DynamicVal.WithSameMarks(key), nil
	}
	key, marks := key.Unmark()
	value, problems := e.traverse(collection, hcl.Traversal{hcl.TraverseIndex{Key: key, SrcRange: span}})
	return value.WithMarks(marks), problems
}

// withoutHandle is for what counts or lists an object's members. Where nobody knows them, that there
// are none is a guess.
func (e *evaluator) withoutHandle(value cty.Value) cty.Value {
	source := e.sourceBehind(value)
	if source == nil {
		return value
	}
	members := membersOf(value)
	delete(members, handleKey)
	rest := cty.ObjectVal(members)
	if called, isCall := source.(*module); isCall && called.configuration != nil {
		// One that is downloaded has a handle only if it cannot be read.
		return called.configuration.fault.value()
	} else if isCall {
		source = called.unknownOutputs()
	}
	if unknown, isUnknown := source.(unknownObject); isUnknown {
		rest = unknown.mark.of(rest)
	}
	return rest.WithSameMarks(value)
}
