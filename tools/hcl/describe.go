package main

// Finds one side's scaling resources, works out which of them are needed, and reports the faults
// and the stand-ins that reach those.

import (
	"fmt"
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

// eachModule visits the instances of modules that are `wanted`, and the calls that cannot be followed.
func (m *module) eachModule(wanted func(types nameSet) bool, visit func(*module), fail func(call *block, types nameSet, why *fault)) {
	e := m.evaluator
	visit(m)
	for _, address := range m.configuration.calls {
		call := m.configuration.blocks[address]
		key := joinPath(m.downloadKey, call.labels[0])
		called := e.calledBy(m.configuration, call, key)
		if called == nil {
			if e.rules.mayHoldGroups(call.attributes["source"].constantText()) && len(m.expand(address).keys) > 0 {
				fail(call, nil, nil)
			}
			continue
		}
		types := e.typesUnder(called, key)
		if !wanted(types) {
			continue
		}
		x := m.expand(address)
		if x.fault != nil {
			fail(call, types, x.fault)
		}
		x.types, e.sizes = types, append(e.sizes, x)
		for _, key := range x.keys {
			if inner := x.members[key].(*module); inner.configuration.fault != nil {
				fail(call, types, inner.configuration.fault)
			} else {
				inner.eachModule(wanted, visit, fail)
			}
		}
	}
}

func (e *evaluator) holdsRole(types nameSet, roles ...string) bool {
	for resourceType := range types {
		for _, role := range roles {
			if e.rules.roleOf(resourceType) == role {
				return true
			}
		}
	}
	return false
}

// scalingInstances are those of every type that has a role.
func (e *evaluator) scalingInstances() []*instance {
	var found []*instance
	visit := func(m *module) {
		for _, address := range m.configuration.resources {
			role := e.rules.roleOf(firstName(address))
			if role == "" {
				continue
			}
			x := m.expand(address)
			if x.fault != nil && (role == roleGroup || role == roleMember) {
				e.report.fail(x.fault)
			} else if x.fault != nil && role == roleReferring {
				e.report.skip(x.address, x.fault)
			}
			x.types, e.sizes = nameSet{firstName(address): true}, append(e.sizes, x)
			for _, key := range x.keys {
				found = append(found, x.members[key].(*instance))
			}
		}
	}
	wanted := func(types nameSet) bool {
		return types[""] || e.holdsRole(types, roleGroup, roleMember, roleReferenced, roleReferring)
	}
	e.root.eachModule(wanted, visit, func(call *block, types nameSet, why *fault) {
		name := "`module." + call.labels[0] + "`"
		switch {
		case why == nil:
			e.report.warn("download "+name, skippedWarning, call.place,
				name+" is not downloaded, so any scaling resources in it are left out",
				"run `terraform get` in the folder, which needs no cloud credentials")
		case e.holdsRole(types, roleGroup, roleMember) || why.Line > 0 && types[""] && why.place != call.place:
			e.report.fail(why)
		case types[""] || e.holdsRole(types, roleReferring):
			e.report.skip(name, why)
		}
	})
	return found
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
	return values
}

// eachArgument visits the arguments that have an effect, and the lists of blocks that hold them.
// It keeps what `visit` returns.
func (i *instance) eachArgument(parent string, members map[string]cty.Value, visit func(path string, value cty.Value) cty.Value) {
	for _, name := range sortedKeys(members) {
		path := joinPath(parent, name)
		if !i.rule.hasEffect(path) || i.rule.attributes[path] != nil && i.configured(path).IsNull() {
			continue
		}
		if i.isBlock(path) && isSequence(members[name]) {
			visit(path, cty.EmptyTupleVal.WithSameMarks(members[name]))
			members[name] = inBlocks(members[name], func(_ int, inner map[string]cty.Value) { i.eachArgument(path, inner, visit) })
		} else {
			members[name] = visit(path, members[name])
		}
	}
}

// textsIn are the texts in the arguments with effect, among which are the links to other resources.
func (e *evaluator) textsIn(i *instance, values map[string]cty.Value) []string {
	var texts []string
	i.eachArgument("", values, func(path string, value cty.Value) cty.Value {
		if path != "id" {
			walk(value, func(part cty.Value) {
				if text, _ := textOf(part); text != "" && part.Type() == cty.String {
					texts = append(texts, e.spell(text))
				}
			})
		}
		return value
	})
	return texts
}

// spell puts the id in place of a generated name, so that a link by name joins.
func (e *common) spell(text string) string {
	if id, isGenerated := e.generatedNames[text]; isGenerated {
		return id
	}
	return text
}

// needed follows the links outwards from the groups and their members.
func (e *evaluator) needed(all []*instance, values map[*instance]map[string]cty.Value) map[*instance]bool {
	links := map[*instance][]string{}
	byKey, referrers := map[string][]*instance{}, map[string][]*instance{}
	var queue []*instance
	for _, i := range all {
		links[i] = e.textsIn(i, values[i])
		for name, value := range values[i] {
			if text, _ := textOf(value); name == "id" || name == "arn" || name == "name" || name == "alarm_name" {
				byKey[text] = append(byKey[text], i)
			}
		}
		if i.rule.role == roleGroup || i.rule.role == roleMember {
			queue = append(queue, i)
		} else if i.rule.role == roleReferring {
			for _, link := range links[i] {
				referrers[link] = append(referrers[link], i)
			}
		}
	}
	needed := map[*instance]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		if needed[i] {
			continue
		}
		needed[i] = true
		for _, link := range links[i] {
			queue = append(queue, byKey[link]...)
			delete(byKey, link)
		}
		for _, name := range []string{"id", "arn"} {
			key, _ := textOf(orNull(values[i][name]))
			queue = append(queue, referrers[key]...)
		}
	}
	return needed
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
		if neededSizes[x] || e.holdsRole(x.types, roleGroup, roleMember) {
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

// settle takes out what cannot be worked out, and says so if the resource is needed. It returns
// whether what is left can be imported.
func (e *evaluator) settle(i *instance, values map[string]cty.Value, isNeeded bool) bool {
	isWhole := true
	i.eachArgument("", values, func(path string, value cty.Value) cty.Value {
		argument := fmt.Sprintf("`%s` of %s", path, i.identity().Address)
		problem := i.faultIn(path, value)
		switch {
		case problem == nil && isNeeded:
			for _, each := range provenanceOf(value).standIns {
				// A plan does not know such a name either, and no result depends on it.
				if each.reason != knownAfterApply || !strings.HasSuffix(path, "name") || !i.rule.isIdentifier(path) {
					e.warnOf(each, argument+" rests on it")
				}
			}
			return value
		case problem == nil:
			return value
		case !isNeeded:
			// With the link unknown, nothing shows whether it belongs to a group.
			if isWhole = false; i.rule.role == roleReferring && i.rule.isIdentifier(path) && !value.IsWhollyKnown() {
				e.report.skip(i.address, problem)
			}
		case len(problem.standIns) == 0:
			e.report.fail(problem)
		case i.rule.isRequired(path):
			needs := *problem
			needs.message += "; " + argument + " cannot do without it"
			e.report.fail(&needs)
		default:
			cause := problem.diagnostic()
			e.report.warn(withoutKeys(problem.standIns[0].address), guessWarning, cause.place,
				cause.Message+", so "+argument+" is left out", cause.Help)
		}
		return null
	})
	return isWhole
}

// faultIn also finds a word that stands for a name, where a setting is wanted.
func (i *instance) faultIn(path string, value cty.Value) *fault {
	if !value.IsWhollyKnown() {
		for _, each := range i.leaves {
			if each.path == path && !each.node.value.IsWhollyKnown() {
				return each.node.faultBehind(each.node.value)
			}
		}
		return (&node{source: &attribute{place: i.block.place}}).faultBehind(value)
	}
	var problem *fault
	if isMapping(value) || i.rule.isIdentifier(path) {
		return nil
	}
	for _, part := range append(elementsOf(value), value) {
		for _, each := range standInsOn(part) {
			if text := jsonOf(part); each.isOpaque && !each.yieldsToState && text[0] == '"' && strings.Contains(jsonOf(each.value), text) {
				problem = faultAt(each.place, fmt.Sprintf("`%s` %s", each.address, each.reason), "")
				problem.standIns = []*standIn{each}
			}
		}
	}
	return problem
}

func (e *evaluator) warnOf(s *standIn, effect string) {
	subject := withoutKeys(s.address)
	if e.report.said[subject] {
		return
	}
	outcome := "so it is taken to be " + e.inWords(s.value)
	if s.yieldsToState {
		outcome, effect = "so the state's value is kept where it is used", strings.Replace(effect, "rests on it", "is one such place", 1)
	}
	help := "give " + s.flag()
	if s.alternative != "" {
		help += ", or " + s.alternative
	}
	e.report.warn(subject, guessWarning, s.place, fmt.Sprintf("`%s` %s, %s; %s", s.address, s.reason, outcome, effect), help)
}

// inWords gives the zones of subnets that were made up, as their ids say nothing.
func (e *evaluator) inWords(value cty.Value) string {
	if provenanceOf(value).isSecret {
		return "a value made from a sensitive one"
	}
	var zones []string
	seen := nameSet{}
	walk(value, func(part cty.Value) {
		id, _ := textOf(part)
		if made := e.byID[id]; made != nil && made.expansion == nil && !seen[id] {
			seen[id] = true
			for _, name := range sortedKeys(made.writtenNames()) {
				if zone := made.written(name); strings.Contains(name, "zone") && !zone.HasMark(sensitive) {
					text, _ := textOf(zone)
					zones = append(zones, text)
					break
				}
			}
		}
	})
	if len(zones) > 0 {
		return "one subnet in each of " + shorten(strings.Join(zones, ", "), 120)
	}
	// Of a list of results, such as images, the ids say enough.
	if results := elementsOf(value); len(results) > 0 && isMapping(results[0]) {
		for index := range results {
			results[index] = orNull(membersOf(results[index])["id"])
		}
		value = cty.TupleVal(results)
	}
	return shorten(strings.ReplaceAll(jsonOf(value), idPrefix, ""), 120)
}
