package main

// Some lists are worked out once for their module, since element(concat(x[*].id, [""]), count.index)
// would otherwise take time that grows with the square of the count.

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var sharedFunctions = nameSet{"coalescelist": true, "compact": true, "concat": true, "distinct": true, "flatten": true,
	"keys": true, "sort": true, "tolist": true, "toset": true, "values": true}

// spellShared gives an expression that can be shared a name, and adds the names that it reads to `roots`.
// It must see the expression before that is instrumented.
func spellShared(expression hclsyntax.Expression, roots nameSet) (string, bool) {
	spellAll := func(opening string, parts []hclsyntax.Expression) (string, bool) {
		for _, part := range parts {
			text, isShared := spellShared(part, roots)
			if !isShared {
				return "", false
			}
			opening += text + ","
		}
		return opening + ")", true
	}
	switch node := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		roots[node.Traversal.RootName()] = true
		return spellSteps(node.Traversal), true
	case *hclsyntax.SplatExpr:
		if each, isTraversal := node.Each.(*hclsyntax.RelativeTraversalExpr); isTraversal && each.Source == node.Item {
			return spellAll("*."+spellSteps(each.Traversal)+"(", []hclsyntax.Expression{node.Source})
		}
	case *hclsyntax.FunctionCallExpr:
		if sharedFunctions[node.Name] && !node.ExpandFinal {
			return spellAll(node.Name+"(", node.Args)
		}
	case *hclsyntax.TupleConsExpr:
		return spellAll("(", node.Exprs)
	case *hclsyntax.TemplateExpr:
		if node.IsStringLiteral() {
			return encode(literalText(node)), true
		}
	}
	return "", false
}

// sharing returns what makes the expression's value shared, wherever none of its names varies.
func sharing(expression hclsyntax.Expression) func(valueFunction) valueFunction {
	roots := nameSet{}
	name, canBeShared := spellShared(expression, roots)
	return func(compute valueFunction) valueFunction {
		return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			e, isShared := s.evaluator, canBeShared && s.module != nil
			for root := range roots {
				_, varies := variableIn(context, root)
				isShared = isShared && !varies && s.lazy[root] == nil
			}
			if !isShared {
				return compute(s, context)
			}
			shared := e.remember(keyFor(joinPath(s.module.address, name), "shared"), placeOf(expression.Range()),
				func() cty.Value {
					if value, problems := compute(s, context); !problems.HasErrors() {
						return value
					}
					return null
				})
			// An error must arise in the expression itself, where try() can catch it.
			if shared.IsNull() {
				return compute(s, context)
			}
			return e.traverse(shared, nil)
		}
	}
}
