package main

// Helpers for cty's values, most of whose own methods panic on one that is marked, null or unknown.

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"sort"
	"strconv"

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

// outerMarks is for a collection that is built again from elementsOf or membersOf, and is empty.
func outerMarks(value cty.Value) cty.ValueMarks {
	_, marks := value.Unmark()
	return marks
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

// provenance is what the marks in some values say.
type provenance struct {
	isSecret bool
	fault    *fault
	standIns []*standIn
}

func provenanceOf(values ...cty.Value) provenance {
	var found provenance
	standIns := map[string]*standIn{}
	for _, value := range values {
		walk(value, func(part cty.Value) {
			for mark := range outerMarks(part) {
				switch mark := mark.(type) {
				case sensitiveMark:
					found.isSecret = true
				case *standIn:
					standIns[mark.address] = mark
				case *fault:
					// Marks come in no order, and the same input must give the same message.
					if found.fault == nil || mark.message < found.fault.message ||
						mark.message == found.fault.message && mark.Line < found.fault.Line {
						found.fault = mark
					}
				}
			}
		})
	}
	for _, address := range sortedKeys(standIns) {
		found.standIns = append(found.standIns, standIns[address])
	}
	return found
}

// standInsOn does not look inside the value.
func standInsOn(value cty.Value) []*standIn {
	if !value.IsMarked() {
		return nil
	}
	return provenanceOf(cty.True.WithSameMarks(value)).standIns
}

// plain gives a value as encoding/json takes it, with every text passed through `spell`. What is
// unknown becomes null.
func plain(value cty.Value, spell func(string) string) any {
	value, _ = value.Unmark()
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
	text, _ := json.Marshal(plain(value, func(text string) string { return text }))
	return string(text)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
