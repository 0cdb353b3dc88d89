package main

// Gathers the values of one side's scaling resources.

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// identity has the keys by which a plan names a resource.
type identity struct {
	Address string `json:"address"`
	Module  string `json:"module_address,omitempty"`
	Mode    string `json:"mode"`
	Type    string `json:"type"`
	Name    string `json:"name"`
	Index   any    `json:"index,omitempty"`
}

type description struct {
	identity
	resource priorResource
	values   map[string]cty.Value
}

func (i *instance) values() map[string]cty.Value {
	names := i.argumentNames()
	if before := i.survivor(); before != nil {
		for name := range before.argumentNames() {
			names[name] = true
		}
	}
	values := map[string]cty.Value{}
	for _, name := range sortedKeys(names) {
		values[name] = i.planned(name)
	}
	for _, name := range sortedKeys(i.rule.attributes) {
		if i.configured(name).IsNull() {
			values[name] = i.known(name)
		}
	}
	values["id"] = i.id()
	// This pays for linking, checking and printing them.
	i.evaluator.budget.spend(stepsPerNode*len(values), i.block.place)
	return values
}

// eachArgument visits the arguments that have an effect, and the lists of blocks that hold them.
// It keeps what `visit` returns.
func (i *instance) eachArgument(
	parent string, members map[string]cty.Value, visit func(path string, value cty.Value) cty.Value,
) {
	for _, name := range sortedKeys(members) {
		path := joinPath(parent, name)
		if !i.rule.hasEffect(path) || i.rule.attributes[path] != nil && i.configured(path).IsNull() {
			continue
		}
		if i.isBlock(path) && isSequence(members[name]) {
			visit(path, cty.EmptyTupleVal.WithSameMarks(members[name]))
			members[name] = inBlocks(members[name], func(_ int, inner map[string]cty.Value) {
				i.eachArgument(path, inner, visit)
			})
		} else {
			members[name] = visit(path, members[name])
		}
	}
}

func (e *evaluator) describe() []*description {
	if e.descriptions != nil {
		return e.descriptions
	}
	all := e.scalingInstances()
	values := map[*instance]map[string]cty.Value{}
	for _, i := range all {
		values[i] = i.values()
	}
	for _, address := range sortedKeys(e.madeUp) {
		all = append(all, e.madeUp[address])
		values[e.madeUp[address]] = e.madeUp[address].values()
	}
	needed := e.needed(all, values)
	e.descriptions = []*description{}
	neededSizes := map[*expansion]bool{}
	for _, i := range all {
		neededSizes[i.expansion] = neededSizes[i.expansion] || needed[i]
		if (needed[i] || i.expansion != nil) && e.settle(i, values[i], needed[i]) {
			e.descriptions = append(e.descriptions, &description{i.identity(), i, values[i]})
		}
	}
	for _, x := range e.sizes {
		if neededSizes[x] || e.holdsRole(x.types, roleGroup, roleMember) || e.mayHaveReferred(x) {
			for _, each := range standInsOn(x.size) {
				e.warnOf(each, "the number of "+x.address+" rests on it")
			}
		}
	}
	return e.descriptions
}

func (i *instance) identity() identity {
	return identity{Address: strings.TrimPrefix(i.address, madeUpPrefix), Module: i.module.address, Mode: "managed",
		Type: i.kind, Name: i.block.labels[1], Index: plain(i.key, func(text string) string { return text })}
}
