package main

// Values that only the cloud or the user knows are made up, and marked so that a warning can name
// each one that reaches a scaling setting.

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A *standIn is the mark on a value that was made up.
type standIn struct {
	place
	// What --var must name to override it.
	address string
	// Completes a sentence that begins with the address.
	reason string
	// What else the user can do.
	alternative string
	value       cty.Value
	// Whether it is only a word that stands for a name or an id, and so cannot serve as a setting.
	isOpaque bool
	// Whether the value that a state holds is used instead.
	yieldsToState bool
}

func (s *standIn) of(value cty.Value) cty.Value {
	s.value = value
	return value.Mark(s)
}

var plainWord = regexp.MustCompile(`^[\w.=-]+$`)

func (s *standIn) flag() string {
	form := "VALUE"
	switch {
	case len(elementsOf(s.value)) > 0 && isMapping(elementsOf(s.value)[0]):
		var members []string
		for _, name := range sortedKeys(membersOf(elementsOf(s.value)[0])) {
			if name == "id" || strings.HasSuffix(name, "_id") {
				members = append(members, name+`="A"`)
			}
		}
		form = "[{" + strings.Join(members, ",") + "}]"
	case isSequence(s.value):
		form = `["A","B"]`
	case isMapping(s.value):
		form = "{KEY=VALUE}"
	case s.value.Type() == cty.Number:
		form = "NUMBER"
	}
	word := strings.TrimPrefix(s.address, "var.") + "=" + form
	if !plainWord.MatchString(word) {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return "--var " + word
}

// An override is the value that --var gives to something that is no variable.
type override struct {
	source *attribute
	isUsed bool
}

// A variable's name holds no dot.
func isOverride(name string) bool { return strings.Contains(name, ".") }

func overridesIn(flags []variableFlag) map[string]*override {
	overrides := map[string]*override{}
	for _, flag := range flags {
		if name, text, _ := strings.Cut(flag.Text, "="); !flag.IsFile && isOverride(name) {
			isExpression := strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")
			overrides[name] = &override{source: attributeFromText(text, "--var "+name, isExpression)}
		}
	}
	return overrides
}

// overrideOf also takes an address without its keys, which covers every instance.
func (e *evaluator) overrideOf(address string) (cty.Value, bool) {
	for _, name := range []string{address, withoutKeys(address)} {
		if given := e.overrides[name]; given != nil {
			given.isUsed = true
			value, _ := given.source.syntax.Value(nil)
			return value, true
		}
	}
	return cty.NilVal, false
}

// checkOverride warns if the stand-in would differ between the sides. The override holds for both,
// and so hides that change.
func (e *evaluator) checkOverride(mark standIn, guess cty.Value) {
	words := e.inWords(guess)
	if e.isPrior {
		e.overriddenGuesses[mark.address] = words
	} else if earlier, isThere := e.overriddenGuesses[mark.address]; isThere && earlier != words {
		e.report.warn("override "+withoutKeys(mark.address), guessWarning, mark.place,
			"the change affects `"+mark.address+"`, but --var gives it one value on both sides, so that part is not judged",
			"leave that --var out, to compare the stand-ins")
	}
}
