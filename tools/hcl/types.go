package main

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A constraint is a variable's type, with the defaults of its optional attributes.
type constraint struct {
	Type     cty.Type
	defaults *typeexpr.Defaults
}

var anyType = constraint{Type: cty.DynamicPseudoType}

// Terraform 0.11 had only these types, and wrote them in quotes.
var earlyTypes = map[string]cty.Type{
	"string": cty.String, "list": cty.List(cty.DynamicPseudoType), "map": cty.Map(cty.DynamicPseudoType)}

// typeOf reads a type once, however many instances its module has.
func (e *evaluator) typeOf(variable *block) (constraint, *fault) {
	if known, isKnown := e.constraints[variable]; isKnown {
		return known, nil
	}
	source := variable.attributes["type"]
	if source == nil {
		return anyType, nil
	}
	if early, isEarly := earlyTypes[source.address()]; isEarly {
		return constraint{Type: early}, nil
	}
	wanted, defaults, problems := typeexpr.TypeConstraintWithDefaults(source.syntax)
	if problems.HasErrors() {
		return anyType, faultFrom(problems, false)
	}
	e.constraints[variable] = constraint{wanted, defaults}
	return e.constraints[variable], nil
}

// part is the constraint on an attribute, on an element of a tuple or, with no name, on any element.
func (c constraint) part(name string, wanted cty.Type) constraint {
	if c.defaults == nil {
		return constraint{Type: wanted}
	}
	return constraint{wanted, c.defaults.Children[name]}
}

// conform converts a value part by part. The libraries' own conversion would spread an unknown
// or marked part over the whole, and in these versions mistakes a null for an object to fill in.
func (c constraint) conform(value cty.Value) (cty.Value, error) {
	wanted := c.Type
	switch {
	case wanted == cty.DynamicPseudoType || !value.IsKnown():
		return value, nil
	case value.IsNull():
		return cty.NullVal(wanted.WithoutOptionalAttributesDeep()).WithSameMarks(value), nil
	case wanted.IsPrimitiveType():
		return convert.Convert(value, wanted)
	case wanted.IsObjectType() && isMapping(value):
		return c.conformObject(value)
	case wanted.IsMapType() && isMapping(value):
		bare, marks := value.Unmark()
		members := membersOf(bare)
		for _, name := range sortedKeys(members) {
			var err error
			if members[name], err = c.part("", wanted.ElementType()).conform(members[name]); err != nil {
				return value, fmt.Errorf("in %q, %w", name, err)
			}
		}
		return c.asCollection(cty.ObjectVal(members)).WithMarks(marks), nil
	case !wanted.IsObjectType() && !wanted.IsMapType() && isSequence(value):
		return c.conformSequence(value)
	}
	return value, fmt.Errorf("%s is required", wanted.FriendlyNameForConstraint())
}

func (c constraint) conformObject(value cty.Value) (cty.Value, error) {
	bare, marks := value.Unmark()
	given, members := membersOf(bare), map[string]cty.Value{}
	for _, name := range sortedKeys(c.Type.AttributeTypes()) {
		member, isGiven := given[name]
		if !isGiven && !c.Type.AttributeOptional(name) {
			return value, fmt.Errorf("`%s` is required", name)
		}
		if member = orNull(member); member.IsNull() && c.defaults != nil {
			member = orNull(c.defaults.DefaultValues[name]).WithSameMarks(member)
		}
		var err error
		if members[name], err = c.part(name, c.Type.AttributeType(name)).conform(member); err != nil {
			return value, fmt.Errorf("in `%s`, %w", name, err)
		}
	}
	return cty.ObjectVal(members).WithMarks(marks), nil
}

func (c constraint) conformSequence(value cty.Value) (cty.Value, error) {
	bare, marks := value.Unmark()
	elements := elementsOf(bare)
	if c.Type.IsTupleType() && c.Type.Length() != len(elements) {
		return value, fmt.Errorf("%d elements are required", c.Type.Length())
	}
	for index := range elements {
		var part constraint
		if c.Type.IsTupleType() {
			part = c.part(fmt.Sprint(index), c.Type.TupleElementType(index))
		} else {
			part = c.part("", c.Type.ElementType())
		}
		var err error
		if elements[index], err = part.conform(elements[index]); err != nil {
			return value, fmt.Errorf("in element %d, %w", index, err)
		}
	}
	return c.asCollection(cty.TupleVal(elements)).WithMarks(marks), nil
}

// asCollection makes a list, a set or a map of a tuple or an object whose parts conform already. If
// they have no type in common, as when one is unknown, the value stays as it is.
func (c constraint) asCollection(value cty.Value) cty.Value {
	if c.Type.IsTupleType() {
		return value
	}
	elements, members := elementsOf(value), membersOf(value)
	for _, name := range sortedKeys(members) {
		elements = append(elements, members[name])
	}
	common := c.Type.ElementType().WithoutOptionalAttributesDeep()
	for index, element := range elements {
		if index == 0 {
			common = element.Type()
		}
		if !element.IsKnown() || !element.Type().Equals(common) {
			return c.withMixedParts(value, elements)
		}
	}
	switch isEmpty := len(elements) == 0; {
	case c.Type.IsMapType() && isEmpty:
		return cty.MapValEmpty(common)
	case c.Type.IsMapType():
		return cty.MapVal(members)
	case c.Type.IsSetType() && isEmpty:
		return cty.SetValEmpty(common)
	case c.Type.IsSetType():
		return cty.SetVal(elements)
	case isEmpty:
		return cty.ListValEmpty(common)
	}
	return cty.ListVal(elements)
}

// withMixedParts turns [1, "a"] into strings for a list(any), as Terraform does.
func (c constraint) withMixedParts(value cty.Value, parts []cty.Value) cty.Value {
	for _, part := range parts {
		if !part.IsKnown() || !part.Type().IsPrimitiveType() {
			return value
		}
	}
	if converted, err := convertKeepingMarks(value, c.Type); err == nil {
		return converted
	}
	return value
}
