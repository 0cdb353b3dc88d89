package main

// The resources that rules make up, such as the subnets of a module that is not downloaded.

import (
	"github.com/zclconf/go-cty/cty"
)

// This comes before the address of a resource that a stand-in has made up.
const madeUpPrefix = "made-up "

func (e *evaluator) functionsForRules() functionTable {
	return functionTable{
		"declare":  functionOf(e.declare, textParameter("type"), anyParameter("name"), anyParameter("values")),
		"declared": functionOf(e.declared, anyParameter("id")),
	}
}

// declare takes a type, a name and the arguments, and returns the id.
func (e *evaluator) declare(arguments []cty.Value) (cty.Value, error) {
	kind, values := arguments[0].AsString(), arguments[2]
	name, _ := textOf(arguments[1])
	// An address is shown, so it cannot hold a secret.
	if arguments[1].HasMark(sensitive) || e.current.secretLoops > 0 {
		name, values = "sensitive-"+digest(name)[:6], values.Mark(sensitive)
	}
	address := kind + "." + labelFrom(name)
	if e.madeUp[address] == nil {
		e.budget.addInstances(1, place{})
		declared := &block{kind: "resource", labels: []string{kind, labelFrom(name)}, attributes: map[string]*attribute{}}
		for argument, value := range membersOf(values) {
			declared.attributes[argument] = literalAttribute(value, place{})
		}
		made := e.root.newInstance(declared, repetition{null, e.root.context()}, &expansion{address: address})
		// Its nodes must not be taken for those of a real resource of that name.
		made.expansion, made.address = nil, madeUpPrefix+address
		e.madeUp[address] = made
	}
	return e.madeUp[address].id().WithSameMarks(arguments[1]), nil
}

// declared returns the arguments of the resource with that id, or null.
func (e *evaluator) declared(arguments []cty.Value) (cty.Value, error) {
	id, _ := textOf(arguments[0])
	if found := e.byID[id]; found != nil {
		return found.whole().WithSameMarks(arguments[0]), nil
	}
	return null.WithSameMarks(arguments[0]), nil
}
