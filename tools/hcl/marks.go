package main

// What the marks on a value say of where it comes from.

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

type sensitiveMark struct{}

// sensitive is the mark of a value that must not be shown.
var sensitive = sensitiveMark{}

// marksWithin returns the marks found at any depth of the values.
func marksWithin(values ...cty.Value) cty.ValueMarks {
	all := cty.ValueMarks{}
	for _, value := range values {
		_, marks := value.UnmarkDeep()
		for mark := range marks {
			all[mark] = struct{}{}
		}
	}
	return all
}

// outerMarks is for a collection that is built again from elementsOf or membersOf, and is empty.
func outerMarks(value cty.Value) cty.ValueMarks {
	_, marks := value.Unmark()
	return marks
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
					if other := standIns[mark.address]; other == nil || other != mark && mark.rank() < other.rank() {
						standIns[mark.address] = mark
					}
				case *fault:
					if other := found.fault; other == nil || other != mark && mark.rank() < other.rank() {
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

// Marks come in no order, so a rank decides between them. The same input must give the same message.
func (f *fault) rank() string { return fmt.Sprint(f.message, f.diagnostic()) }

func (s *standIn) rank() string {
	return fmt.Sprint(s.yieldsToState, s.isOpaque, s.place, s.reason, jsonOf(s.value))
}

// standInsOn does not look inside the value.
func standInsOn(value cty.Value) []*standIn {
	if !value.IsMarked() {
		return nil
	}
	return provenanceOf(cty.True.WithSameMarks(value)).standIns
}
