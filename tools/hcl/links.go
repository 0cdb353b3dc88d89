package main

// Works out which scaling resources are needed, from the ids and names that they hold.

import (
	"github.com/zclconf/go-cty/cty"
)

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

// mayHaveReferred is for a block without instances, such as an alarm, whose links cannot be followed.
func (e *evaluator) mayHaveReferred(x *expansion) bool {
	if len(x.keys) > 0 || !e.holdsRole(x.types, roleReferring) {
		return false
	}
	for _, source := range x.block.attributes {
		if e.rules.mayHoldScaling(source.text) {
			return true
		}
	}
	return false
}
