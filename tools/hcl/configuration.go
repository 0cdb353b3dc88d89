package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// configuration is what the files of one folder declare.
type configuration struct {
	folder string
	// By address within the module, such as var.size, module.vpc or data.aws_ami.base. An output is
	// output.NAME, and a provider is provider.NAME or provider.NAME.ALIAS.
	blocks map[string]*block
	// The addresses of its resources and of its module calls, in order.
	resources []string
	calls     []string
	locals    map[string]*attribute
	// For the `to` of each `moved` block, its `from`.
	moved   map[string][]string
	removed []*block
	// Why the folder, or a file that may hold scaling resources, cannot be read.
	fault *fault
	// Parts that cannot be read, and that may have declared what a reference fails to find.
	unread []*fault
}

var sourceFile = regexp.MustCompile(`^([^.#].*)\.(tf|tofu)(\.json)?$`)

func isSourceFile(name string) bool { return sourceFile.MatchString(name) }

// sourceFilesAmong puts the override files last. As in OpenTofu, x.tofu takes the place of x.tf.
func sourceFilesAmong(names map[string]bool) (ordinary, overrides []string) {
	for _, name := range sortedKeys(names) {
		parts := sourceFile.FindStringSubmatch(name)
		if parts == nil || names[name] {
			continue
		}
		if _, hasTwin := names[parts[1]+".tofu"+parts[3]]; hasTwin && parts[2] == "tf" {
			continue
		}
		if parts[1] == "override" || strings.HasSuffix(parts[1], "_override") {
			overrides = append(overrides, name)
		} else {
			ordinary = append(ordinary, name)
		}
	}
	return ordinary, overrides
}

// readSource reads a file that was found in a folder, rather than named by the user.
func (e *evaluator) readSource(path string) ([]byte, *fault) {
	name := e.tree.nameOf(path)
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	if e.disk.repository != "" && !staysUnder(path, e.disk.repository, folder) {
		return nil, unreadable(name, errOutside)
	}
	source, err := e.tree.read(path)
	if err != nil {
		return nil, unreadable(name, err)
	}
	e.filesRead[path] = true
	return source, nil
}

func (e *evaluator) configurationIn(folder string) *configuration {
	if known := e.configurations[folder]; known != nil {
		return known
	}
	c := &configuration{folder: folder, blocks: map[string]*block{}, locals: map[string]*attribute{},
		moved: map[string][]string{}}
	e.configurations[folder] = c
	names, err := e.tree.list(folder)
	ordinary, overrides := sourceFilesAmong(names)
	if err != nil {
		c.fault = unreadable(e.tree.nameOf(folder), err)
	} else if len(ordinary) == 0 {
		c.fault = faultAt(place{File: e.tree.nameOf(folder)}, "there is no .tf file here", "check the path")
	}
	for index, name := range append(ordinary, overrides...) {
		e.addFile(c, filepath.Join(folder, name), index >= len(ordinary))
	}
	for _, address := range sortedKeys(c.blocks) {
		switch c.blocks[address].kind {
		case "resource":
			c.resources = append(c.resources, address)
		case "module":
			c.calls = append(c.calls, address)
		}
	}
	return c
}

var blockKinds = nameSet{"resource": true, "data": true, "module": true, "variable": true, "output": true,
	"locals": true, "provider": true, "terraform": true, "moved": true, "removed": true, "import": true, "check": true,
	"ephemeral": true, "action": true, "language": true, "atlas": true}

func (e *evaluator) addFile(c *configuration, path string, isOverride bool) {
	name := e.tree.nameOf(path)
	raw, problem := e.readSource(path)
	if problem != nil {
		c.fault = problem
		return
	}
	source, problem := textFrom(name, raw)
	file := &block{fault: problem}
	if problem == nil && strings.HasSuffix(path, ".json") {
		file = parseJSON(name, source, e.rules)
	} else if problem == nil {
		file = parseLeniently(name, source)
	}
	if file.fault != nil {
		// Without its zero bytes, UTF-16 can be searched too.
		if isOverride || e.rules.mayHoldScaling(strings.ReplaceAll(string(raw), "\x00", "")) {
			c.fault = file.fault
		}
		c.unread = append(c.unread, file.fault)
		e.unread = append(e.unread, file.fault)
		return
	}
	for _, each := range file.blocks {
		if !blockKinds[each.kind] {
			each.fault = faultAt(each.place, fmt.Sprintf("Terraform has no `%s` block", each.kind), remedyForSource)
			if len(each.labels) == 1 || len(each.labels) == 2 && e.rules.roleOf(each.labels[0]) != "" {
				c.fault = each.fault // It may be meant for a module or a scaling resource.
			}
		}
		if each.fault != nil {
			e.unread = append(e.unread, each.fault)
		}
		c.add(each, isOverride)
	}
}

func (c *configuration) add(b *block, isOverride bool) {
	prefix := b.kind
	switch b.kind {
	case "locals":
		c.addLocals(b, isOverride)
		return
	case "moved":
		if from, to := b.attributes["from"].address(), b.attributes["to"].address(); from != "" && to != "" {
			c.moved[to] = append(c.moved[to], from)
		}
		return
	case "removed":
		c.removed = append(c.removed, b)
		return
	case "resource":
		prefix = ""
	case "variable":
		prefix = "var"
	}
	if count, isAddressed := labelCounts[b.kind]; !isAddressed || len(b.labels) == 0 {
		return
	} else if len(b.labels) != count {
		b.fault = faultAt(b.place, fmt.Sprintf("a `%s` block takes %d labels", b.kind, count), remedyForSource)
		b.labels = append(b.labels, "")[:count]
	}
	address := joinPath(prefix, strings.Join(b.labels, "."))
	if alias := b.attributes["alias"].constantText(); b.kind == "provider" && alias != "" {
		address += "." + alias
	}
	switch earlier := c.blocks[address]; {
	case earlier != nil && isOverride:
		earlier.override(b)
		return
	case earlier != nil:
		b.fault = declaredTwice(address, earlier.place, b.place)
	case isOverride && b.kind != "provider":
		b.fault = faultAt(b.place, fmt.Sprintf("there is no `%s` to override", address), remedyForSource)
	}
	c.blocks[address] = b
}

func declaredTwice(address string, first, second place) *fault {
	return faultAt(second, fmt.Sprintf("`%s` is declared at %s:%d too", address, first.File, first.Line),
		"remove or rename one of them")
}

func (c *configuration) addLocals(b *block, isOverride bool) {
	if b.fault != nil {
		c.unread = append(c.unread, b.fault)
		// Nothing would show that a local has kept the value that this was to replace.
		if isOverride {
			c.fault = b.fault
		}
	}
	for name, each := range b.attributes {
		if earlier := c.locals[name]; earlier != nil && !isOverride {
			each = literalAttribute(declaredTwice("local."+name, earlier.place, each.place).value(), each.place)
		}
		c.locals[name] = each
	}
}

// override follows Terraform: an argument replaces its namesake, and nested blocks replace all of
// their kind. Only `lifecycle` is merged argument by argument.
func (b *block) override(later *block) {
	if b.fault != nil || later.fault != nil {
		if b.fault == nil {
			b.fault = later.fault
		}
		return
	}
	replaced := map[string]bool{}
	for name, each := range later.attributes {
		b.attributes[name], replaced[name] = each, true
	}
	for _, inner := range later.blocks {
		replaced[inner.argument()] = true
		delete(b.attributes, inner.argument())
	}
	for name, each := range b.firstBlock("lifecycle").attributes {
		if merged := later.firstBlock("lifecycle").attributes; merged != nil && merged[name] == nil {
			merged[name] = each
		}
	}
	var kept []*block
	for _, inner := range b.blocks {
		if !replaced[inner.argument()] {
			kept = append(kept, inner)
		}
	}
	b.blocks = append(kept, later.blocks...)
}
