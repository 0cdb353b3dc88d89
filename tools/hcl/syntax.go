package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Both of Terraform's syntaxes are read into blocks and attributes.

type attribute struct {
	place
	// As parsed. It is fit for static analysis only until it is first evaluated.
	syntax hclsyntax.Expression
	text   string

	instrumented hclsyntax.Expression
}

func literalAttribute(value cty.Value, at place) *attribute {
	return &attribute{place: at, syntax: &hclsyntax.LiteralValueExpr{Val: value}, text: jsonOf(value)}
}

// constantText is empty unless the attribute is there and needs no context.
func (a *attribute) constantText() string {
	if a == nil {
		return ""
	}
	return literalText(a.syntax)
}

func literalText(expression hcl.Expression) string {
	value, _ := expression.Value(nil)
	text, _ := textOf(value)
	return text
}

// addressIn spells a reference that is not to be evaluated, such as that in `provider`. Terraform
// 0.11 wrote these in quotes.
func addressIn(expression hcl.Expression) string {
	steps, problems := hcl.AbsTraversalForExpr(expression)
	if problems.HasErrors() {
		return literalText(expression)
	}
	return spellSteps(steps)
}

func (a *attribute) address() string {
	if a == nil {
		return ""
	}
	return addressIn(a.syntax)
}

// members splits an object that is written out, without evaluating its values.
func (a *attribute) members() map[string]*attribute {
	members := map[string]*attribute{}
	if a != nil {
		pairs, _ := hcl.ExprMap(a.syntax)
		for _, pair := range pairs {
			members[addressIn(pair.Key)] = &attribute{place: a.place, syntax: pair.Value.(hclsyntax.Expression)}
		}
	}
	return members
}

type block struct {
	place
	kind       string
	labels     []string
	attributes map[string]*attribute
	blocks     []*block
	// Why it cannot be used, such as a syntax error inside it.
	fault *fault
}

func (b *block) blocksOfKind(kind string) []*block {
	var found []*block
	for _, inner := range b.blocks {
		if inner.kind == kind {
			found = append(found, inner)
		}
	}
	return found
}

// firstBlock returns an empty block if there is none of that kind.
func (b *block) firstBlock(kind string) *block {
	if found := b.blocksOfKind(kind); len(found) > 0 {
		return found[0]
	}
	return &block{place: b.place}
}

func (b *block) hasNested(argument string) bool {
	for _, inner := range b.blocks {
		if inner.argument() == argument {
			return true
		}
	}
	return false
}

// argument is the name of the argument that a nested block adds to.
func (b *block) argument() string {
	if b.kind == "dynamic" && len(b.labels) == 1 {
		return b.labels[0]
	}
	return b.kind
}

func blockFrom(body *hclsyntax.Body, source []byte) *block {
	result := &block{attributes: make(map[string]*attribute, len(body.Attributes))}
	for name, each := range body.Attributes {
		result.attributes[name] = &attribute{
			place: placeOf(each.SrcRange), syntax: each.Expr, text: string(each.SrcRange.SliceBytes(source))}
	}
	for _, each := range body.Blocks {
		inner := blockFrom(each.Body, source)
		inner.place, inner.kind, inner.labels = placeOf(each.TypeRange), each.Type, each.Labels
		result.blocks = append(result.blocks, inner)
	}
	return result
}

// textFrom drops a byte order mark. Terraform reads nothing but UTF-8, so neither does this.
func textFrom(name string, source []byte) ([]byte, *fault) {
	if !utf8.Valid(source) || bytes.IndexByte(source, 0) >= 0 {
		return nil, faultAt(place{File: name}, "this is not UTF-8 text, which Terraform requires",
			"save it as UTF-8")
	}
	// To HCL this is one line, so a comment at its top would hide all the rest.
	if !strings.HasSuffix(name, ".json") && bytes.Contains(source, []byte("\r")) && !bytes.Contains(source, []byte("\n")) {
		return nil, faultAt(place{name, 1, 1}, "the lines of this file end in CR alone, which Terraform does not read",
			"save it with LF or CRLF line ends")
	}
	return bytes.TrimPrefix(source, []byte("\uFEFF")), nil
}

var spacedHeredoc = regexp.MustCompile(`^<<-?\w+[ \t]+\r?\n`)

// syntaxFault names the usual causes of a syntax error, where the parser's own words would not.
func syntaxFault(problems hcl.Diagnostics, source []byte, isJSON bool) *fault {
	problem, at := faultFrom(problems, false), problems[0].Subject
	if at == nil || at.Start.Byte > len(source) {
		return problem
	}
	before, rest := source[:at.Start.Byte], source[at.Start.Byte:]
	ends := func(text string) bool { return bytes.HasSuffix(before, []byte(text)) }
	begins := func(text string) bool { return bytes.HasPrefix(rest, []byte(text)) }
	switch {
	case begins("\u00A0"):
		problem.message, problem.help = "this is a no-break space", "replace it with a plain space"
	case spacedHeredoc.Match(rest):
		problem.message, problem.help = "the marker of this heredoc has a space after it", "remove that space"
	case begins("```"):
		problem.message, problem.help = "this is a Markdown fence", "delete the lines of backticks"
	// After a value, the parser of JSON points just past the character that it cannot take.
	case isJSON && (begins("/") || begins("#") || ends("/") || ends("#")):
		problem.message, problem.help = "Terraform allows no comment in JSON", "remove it"
	case isJSON && len(bytes.TrimSpace(source)) == 0:
		problem.message, problem.help = "the file is empty", "check the command that wrote it, or write {}"
	case !isJSON && begins("{") && json.Valid(source):
		problem.message = "this is JSON, which Terraform reads only from a file whose name ends in .json"
		problem.help = "rename the file"
	}
	return problem
}

func parseNative(name string, source []byte, line int) (*block, *fault) {
	file, problems := hclsyntax.ParseConfig(source, name, hcl.Pos{Line: line, Column: 1})
	if problems.HasErrors() {
		return nil, syntaxFault(problems, source, false)
	}
	return blockFrom(file.Body.(*hclsyntax.Body), source), nil
}

var blockHeader = regexp.MustCompile(
	`(?m)^(resource|data|module|variable|output|locals|provider|terraform|moved|removed)((?:[ \t]+"?[\w-]+"?)*)[ \t]*\{`)

var providerFunction = regexp.MustCompile(`\bprovider::([\w-]+)::(\w+)\(`)

// parseLeniently confines a syntax error to the block that it is in, so that it stops nothing that
// does not need that block. Blocks are told apart by their first lines, as `terraform fmt` lays
// them out.
func parseLeniently(name string, source []byte) *block {
	whole, problem := parseNative(name, source, 1)
	if problem == nil {
		return whole
	}
	// This version of HCL cannot parse a provider's function. Under another name, it fails only if it is needed.
	if renamed := providerFunction.ReplaceAll(source, []byte("provider__${1}__${2}(")); !bytes.Equal(renamed, source) {
		return parseLeniently(name, renamed)
	}
	file := &block{}
	starts := append(blockHeader.FindAllIndex(source, -1), []int{len(source)})
	from, line := 0, 1
	for _, start := range starts {
		part := source[from:start[0]]
		if parsed, problem := parseNative(name, part, line); problem == nil {
			file.blocks = append(file.blocks, parsed.blocks...)
		} else {
			broken := &block{place: place{name, line, 1}, fault: problem}
			if header := blockHeader.FindSubmatch(part); header != nil {
				broken.kind = string(header[1])
				broken.labels = strings.Fields(strings.ReplaceAll(string(header[2]), `"`, ""))
			}
			// A block that is indented or follows a bare CR, or a comment cut in two, would go unnoticed.
			if broken.kind == "" || indentedHeader.Match(part) {
				return &block{fault: problem}
			}
			file.blocks = append(file.blocks, broken)
		}
		from, line = start[0], line+bytes.Count(part, []byte("\n"))
	}
	return file
}

var indentedHeader = regexp.MustCompile(`(?m)(^[ \t]+|\r[ \t]*)(resource|module)[ \t]+"|^[ \t]*/\*`)
