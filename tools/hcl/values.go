package main

// Helpers for cty's values, most of whose own methods panic on one that is marked, null or unknown.

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"sort"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

var null = cty.NullVal(cty.DynamicPseudoType)

func sortedKeys[Value any](table map[string]Value) []string {
	keys := make([]string, 0, len(table))
	for key := range table {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}

func isCollection(value cty.Value) bool {
	kind := value.Type()
	return (kind.IsCollectionType() || kind.IsObjectType() || kind.IsTupleType()) && value.IsKnown() && !value.IsNull()
}

func isMapping(value cty.Value) bool {
	return isCollection(value) && (value.Type().IsObjectType() || value.Type().IsMapType())
}

func isSequence(value cty.Value) bool { return isCollection(value) && !isMapping(value) }

// elementsOf gives each element the marks of the whole. Anything but a sequence has none.
func elementsOf(value cty.Value) []cty.Value {
	if !isSequence(value) {
		return nil
	}
	value, marks := value.Unmark()
	elements := value.AsValueSlice()
	for index := range elements {
		elements[index] = elements[index].WithMarks(marks)
	}
	return elements
}

// membersOf does the same for a map or an object. The caller may change the result.
func membersOf(value cty.Value) map[string]cty.Value {
	members := map[string]cty.Value{}
	if isMapping(value) {
		value, marks := value.Unmark()
		for name, member := range value.AsValueMap() {
			members[name] = member.WithMarks(marks)
		}
	}
	return members
}

func orNull(value cty.Value) cty.Value {
	if value.Type() == cty.NilType {
		return null
	}
	return value
}

// textOf spells a string, a number or a boolean as Terraform would convert it.
func textOf(value cty.Value) (string, bool) {
	value, _ = value.Unmark()
	if !value.IsKnown() || value.IsNull() || !value.Type().IsPrimitiveType() {
		return "", false
	}
	if value.Type() == cty.Number {
		number, _ := value.AsBigFloat().Float64()
		return strconv.FormatFloat(number, 'f', -1, 64), true
	}
	text, _ := convert.Convert(value, cty.String)
	return text.AsString(), true
}

// walk visits a value and all that is in it.
func walk(value cty.Value, visit func(cty.Value)) {
	visit(value)
	if isCollection(value) {
		value, _ = value.Unmark()
		for each := value.ElementIterator(); each.Next(); {
			_, element := each.Element()
			walk(element, visit)
		}
	}
}

// plain gives a value as encoding/json takes it, with every text passed through `spell`. What is
// unknown becomes null.
func plain(value cty.Value, spell func(string) string) any {
	value, _ = orNull(value).Unmark()
	switch {
	case isMapping(value):
		members := map[string]any{}
		for name, member := range value.AsValueMap() {
			if name != handleKey && !member.IsNull() {
				members[name] = plain(member, spell)
			}
		}
		return members
	case isSequence(value):
		elements := []any{}
		for _, element := range value.AsValueSlice() {
			elements = append(elements, plain(element, spell))
		}
		return elements
	}
	text, isScalar := textOf(value)
	switch {
	case !isScalar:
		return nil
	case value.Type() == cty.String:
		return spell(text)
	case text == "+Inf" || text == "-Inf":
		return text
	}
	return json.RawMessage(text)
}

func jsonOf(value cty.Value) string {
	return encode(plain(value, func(text string) string { return text }))
}

// encode leaves <, > and & as they are, as an address has them.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It is given only what JSON can hold.
	return strings.TrimSuffix(text.String(), "\n")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// lengthOf is 0 for anything but a collection.
func lengthOf(value cty.Value) int {
	if !isCollection(value) {
		return 0
	}
	value, _ = value.Unmark()
	return value.LengthInt()
}

// uniform makes a list of a tuple, or a map of an object, whose parts are all of one type. The
// library's search for a common type takes time that grows with the square of their number.
func uniform(value cty.Value) (cty.Value, bool) {
	if lengthOf(value) == 0 || value.Type().IsCollectionType() || value.Type().HasDynamicTypes() {
		return value, false
	}
	bare, marks := value.Unmark()
	parts := bare.AsValueSlice()
	for _, part := range parts {
		if !part.Type().Equals(parts[0].Type()) {
			return value, false
		}
	}
	if isMapping(bare) {
		return cty.MapVal(bare.AsValueMap()).WithMarks(marks), true
	}
	return cty.ListVal(parts).WithMarks(marks), true
}

func textList(texts []string) cty.Value {
	elements := make([]cty.Value, len(texts))
	for index, text := range texts {
		elements[index] = cty.StringVal(text)
	}
	return cty.TupleVal(elements)
}

func isEmpty(value cty.Value) bool {
	text, isText := textOf(value)
	return value.IsNull() || isText && text == "" || isCollection(value) && lengthOf(value) == 0
}

// isSame compares as a provider does, which converts 3 and "3" to one type and takes "" for unset.
func isSame(a, b cty.Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return a.IsKnown() == b.IsKnown()
	case isEmpty(a) || isEmpty(b):
		return isEmpty(a) && isEmpty(b)
	case isMapping(a) && isMapping(b):
		first, second := membersOf(a), membersOf(b)
		for _, side := range []map[string]cty.Value{first, second} {
			for name := range side {
				if !isSame(orNull(first[name]), orNull(second[name])) {
					return false
				}
				delete(second, name)
			}
		}
		return true
	case isSequence(a) && isSequence(b):
		first, second := elementsOf(a), elementsOf(b)
		for index := 0; index < len(first) && len(first) == len(second); index++ {
			if !isSame(first[index], second[index]) {
				return false
			}
		}
		return len(first) == len(second)
	}
	first, isText := textOf(a)
	second, _ := textOf(b)
	return isText && first == second
}
