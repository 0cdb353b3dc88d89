package main

// Which provider block a resource falls under, and its region.

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// providerBlock follows `providers` up the calls, from a name such as aws or aws.west. It returns
// nil if no block configures that provider.
func (m *module) providerBlock(name string) (*module, *block) {
	if m.configuration != nil {
		// A block with nothing but an alias only says that the caller must pass one.
		found := m.configuration.blocks["provider."+name]
		if found != nil && len(found.attributes) > strings.Count(name, ".") {
			return m, found
		}
	}
	if m.parent == nil {
		return m, nil
	}
	if passed := m.call.attributes["providers"].members()[name]; passed != nil {
		name = passed.address()
	}
	return m.parent.providerBlock(name)
}

// providerArguments reads the block that configures the provider of that name or alias.
func (m *module) providerArguments(name string) *body {
	owner, found := m.providerBlock(name)
	if found == nil {
		found = &block{}
	}
	return &body{evaluator: m.evaluator, block: found, context: owner.context(),
		rule:    &resourceRule{provider: m.evaluator.rules.neutral()},
		address: keyFor(owner.address, fmt.Sprint("provider ", found.place))}
}

// providerName is the name or the alias that the resource asks for.
func (i *instance) providerName() string {
	if name := i.block.attributes["provider"].address(); name != "" {
		return name
	}
	return i.rule.provider.name
}

func (i *instance) certainRegion() string {
	if i.rule.defaults["region"] == nil {
		return ""
	}
	region := i.written("region")
	if region.IsNull() {
		region = i.module.statedRegion(i.rule.provider, i.providerName(), place{})
	}
	if text, isText := textOf(region); isText && len(standInsOn(region)) == 0 {
		return text
	}
	return ""
}

// statedRegion is for a rule that passes the region on as a fact, from which a size may be looked up.
func (m *module) statedRegion(provider *providerRule, name string, at place) cty.Value {
	region := m.providerArguments(name).written("region")
	if _, isText := textOf(region); isText {
		return region
	}
	address := "provider." + name + ".region"
	if given, isGiven := m.evaluator.overrideOf(address); isGiven {
		return given
	}
	return (&standIn{place: at, address: address, reason: "is not known"}).of(cty.StringVal(provider.region))
}

// region only gives the made-up zones their names, so a missing one needs no warning.
func (m *module) region(provider *providerRule, name string) cty.Value {
	region := m.statedRegion(provider, name, place{})
	if text, isText := textOf(region); isText && !region.HasMark(sensitive) {
		return cty.StringVal(text)
	}
	return cty.StringVal(provider.region)
}
