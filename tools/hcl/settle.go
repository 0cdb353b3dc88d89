package main

// Reports the faults and the stand-ins that reach a needed resource.

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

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
			isWord := each.isOpaque && !each.yieldsToState && part.Type() == cty.String && !part.IsNull()
			if isWord && strings.Contains(jsonOf(each.value), jsonOf(part)) {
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
		outcome = "so the state's value is kept where it is used"
		effect = strings.Replace(effect, "rests on it", "is one such place", 1)
	}
	help := "give " + s.flag()
	if s.alternative != "" {
		help += ", or " + s.alternative
	}
	message := fmt.Sprintf("`%s` %s, %s; %s", s.address, s.reason, outcome, effect)
	e.report.warn(subject, guessWarning, s.place, message, help)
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
