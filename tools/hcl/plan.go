package main

// Evaluates both sides, and writes the difference as Terraform writes a plan.

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

type resourceChange struct {
	identity
	Change change `json:"change"`
	// Where the block is, under "", and each argument that is written, under its path.
	Places map[string]place `json:"places,omitempty"`
	// For each path whose value changes, the line that changes it.
	Edits map[string]place `json:"edits,omitempty"`
	// The arguments that `ignore_changes` covers.
	Ignored []string `json:"ignored,omitempty"`
}

type change struct {
	Actions         []string   `json:"actions"`
	Before          any        `json:"before"`
	After           any        `json:"after"`
	BeforeSensitive any        `json:"before_sensitive,omitempty"`
	AfterSensitive  any        `json:"after_sensitive,omitempty"`
	ReplacePaths    [][]string `json:"replace_paths,omitempty"`
}

func plan(asked request) reply {
	disk := openFolder(asked.Folder)
	shared := &common{rules: readRules(asked.Rules), report: &report{}, workingFolder: disk.folder,
		overrides: overridesIn(asked.Variables), generatedNames: map[string]string{}, askedOfDownloads: map[string]string{},
		filesRead: nameSet{}}
	after := newEvaluator(shared, disk, disk)
	if problem := after.root.configuration.fault; problem != nil {
		panic(problem)
	}
	after.setVariables(asked.Variables, readVariableFile)
	after.checkGivenNames()

	switch {
	case asked.BeforeState != nil:
		after.prior = readState(asked.BeforeState, shared.rules)
	case asked.BeforeRef != "":
		commit := openRef(disk, asked.BeforeRef, shared.report)
		defer commit.close()
		after.compareWith(newEvaluator(shared, commit, disk), asked.Variables)
	case asked.BeforeFolder != "":
		earlier := openFolder(asked.BeforeFolder)
		flags := asked.Variables
		if earlier.folder == disk.folder {
			flags = nil
			shared.report.notes = append(shared.report.notes,
				"both sides are one folder, so --var and --var-file are taken to be the change, and apply only after it")
		}
		after.compareWith(newEvaluator(shared, earlier, earlier), flags)
	}
	return after.reply()
}

func readVariableFile(name string) (string, []byte) {
	source, err := readUpToLimit(name)
	if err != nil {
		panic(unreadable(name, err))
	}
	return name, source
}

// compareWith evaluates the earlier side. That reads its own copy of a --var-file, if it has one.
func (e *evaluator) compareWith(before *evaluator, flags []variableFlag) {
	if problem := before.root.configuration.fault; problem != nil {
		_, isCommit := before.tree.(*gitTree)
		names, err := before.tree.list(before.disk.folder)
		if sources, _ := sourceFilesAmong(names); !isCommit || len(sources) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			panic(problem)
		}
		e.report.notes = append(e.report.notes, problem.File+" has no .tf file, so everything is new")
		return
	}
	before.setVariables(flags, func(name string) (string, []byte) {
		path, _ := realPath(name)
		if _, isCommit := before.tree.(*gitTree); path != "" && (isCommit || isUnder(path, e.disk.folder)) {
			own := filepath.Join(before.disk.folder, relativePath(e.disk.folder, path))
			if source, err := before.tree.read(own); err == nil {
				return before.tree.nameOf(own), source
			}
		}
		return readVariableFile(name)
	})
	// What both sides have cause to say should point into the later one, so this side speaks last.
	shared := e.report
	e.report = &report{}
	before.isPrior = true
	before.describe()
	e.report, e.priorReport = shared, e.report
	e.prior = before
}

func (e *evaluator) reply() reply {
	changes := e.changes()
	for _, problem := range e.unread {
		cause := problem.diagnostic()
		e.report.warn(fmt.Sprint(cause), skippedWarning, cause.place,
			"this part cannot be read, and nothing that is simulated needs it: "+cause.Message, cause.Help)
	}
	for _, name := range sortedKeys(e.overrides) {
		if !e.overrides[name].isUsed {
			e.report.warn(name, skippedWarning, place{File: e.disk.asWritten},
				fmt.Sprintf("--var %s is not used, since nothing that is simulated needs a stand-in of that name", name),
				"remove it, or copy the name from a warning")
		}
	}
	e.report.add(e.priorReport)
	if len(e.report.errors) > 0 {
		return reply{Errors: e.report.errors}
	}
	secrets := e.variableNames(true)
	if before, isFolder := e.prior.(*evaluator); isFolder {
		secrets = append(secrets, before.variableNames(true)...)
	}
	return reply{FormatVersion: "1.2", Changes: changes, Warnings: e.report.warnings, Notes: e.report.notes,
		OtherTypes: e.otherTypes(), SecretVariables: secrets, Files: sortedKeys(e.filesRead)}
}

func (e *evaluator) changes() []resourceChange {
	later := e.describe()
	var earlier []*description
	if e.prior != nil {
		earlier = e.prior.describe()
	}
	unclaimed := map[priorResource]*description{}
	for _, each := range earlier {
		unclaimed[each.resource] = each
	}
	changes, isAnyChanged := []resourceChange{}, false
	for _, each := range later {
		i := each.resource.(*instance)
		entry := resourceChange{identity: each.identity, Places: i.places(), Change: change{Actions: []string{"create"}}}
		for _, name := range sortedKeys(i.writtenNames()) {
			if i.ignores(name) {
				entry.Ignored = append(entry.Ignored, name)
			}
		}
		entry.Change.After, entry.Change.AfterSensitive = e.written(each)
		if before := unclaimed[i.earlier()]; before != nil {
			delete(unclaimed, i.earlier())
			entry.Change.Before, entry.Change.BeforeSensitive = e.written(before)
			entry.Change.Actions, entry.Change.ReplacePaths = i.actions()
			entry.Edits = i.edits()
		}
		isAnyChanged = isAnyChanged || entry.Change.Actions[0] != "no-op"
		changes = append(changes, entry)
	}
	for _, each := range earlier {
		if unclaimed[each.resource] == nil {
			continue
		}
		entry := resourceChange{identity: each.identity, Change: change{Actions: []string{e.fateOf(each)}}}
		entry.Change.Before, entry.Change.BeforeSensitive = e.written(each)
		if each.Mode == "data" {
			entry.Change.After, entry.Change.AfterSensitive = e.written(each)
		}
		isAnyChanged = isAnyChanged || each.Mode != "data"
		changes = append(changes, entry)
	}
	if e.prior != nil && !isAnyChanged {
		e.report.notes = append(e.report.notes, "no scaling resource differs between the two sides")
	}
	return changes
}

func (i *instance) actions() ([]string, [][]string) {
	var paths [][]string
	for _, cause := range elementsOf(i.replacedBecause()) {
		paths = append(paths, []string{cause.AsString()})
	}
	switch {
	case len(paths) > 0:
		return []string{"delete", "create"}, paths
	case len(elementsOf(i.edited())) > 0:
		return []string{"update"}, nil
	}
	return []string{"no-op"}, nil
}

// fateOf is the action for a resource that the later side lacks.
func (e *evaluator) fateOf(gone *description) string {
	if gone.Mode == "data" {
		return "no-op"
	}
	for _, removal := range e.root.configuration.removed {
		if isWithin(withoutKeys(gone.Address), removal.attributes["from"].address()) &&
			removal.firstBlock("lifecycle").attributes["destroy"].constantText() != "true" &&
			len(removal.blocksOfKind("lifecycle")) > 0 {
			return "forget"
		}
	}
	return "delete"
}

func (i *instance) places() map[string]place {
	if i.expansion == nil {
		return nil
	}
	places := map[string]place{"": i.block.place}
	for path, at := range i.nestedPlaces {
		places[path] = at
	}
	for _, each := range i.leaves {
		if _, isListed := places[each.path]; !isListed && !each.node.value.IsNull() {
			places[each.path] = each.node.source.place
		}
	}
	return places
}

// written returns a resource's values, and the mask that marks those that are sensitive.
func (e *evaluator) written(resource *description) (values, mask any) {
	object := cty.ObjectVal(resource.values)
	return plain(object, e.spell), maskOf(object)
}

// maskOf is nil if nothing is sensitive.
func maskOf(value cty.Value) any {
	if value.HasMark(sensitive) {
		return true
	}
	members, elements, isAnySensitive := map[string]any{}, []any{}, false
	for name, member := range membersOf(value) {
		if mask := maskOf(member); mask != nil {
			members[name] = mask
		}
	}
	for _, element := range elementsOf(value) {
		elements = append(elements, maskOf(element))
		isAnySensitive = isAnySensitive || elements[len(elements)-1] != nil
	}
	switch {
	case len(members) > 0:
		return members
	case isAnySensitive:
		return elements
	}
	return nil
}

// otherTypes counts the resources that are not simulated. It is only for a list, so a `count` that
// fails counts as one, and a limit ends the counting.
func (e *evaluator) otherTypes() (counts map[string]int) {
	counts = map[string]int{}
	e.budget = budget{steps: stepsMax - stepsMax/10}
	defer func() {
		if thrown := recover(); thrown != nil {
			if _, isLimit := thrown.(*fault); !isLimit {
				panic(thrown)
			}
		}
	}()
	e.root.eachModule(func(nameSet) bool { return true }, func(m *module) {
		for _, address := range m.configuration.resources {
			if kind, _, _ := strings.Cut(address, "."); e.rules.roleOf(kind) == "" {
				if x := m.expand(address); x.fault != nil {
					counts[kind]++
				} else if len(x.keys) > 0 {
					counts[kind] += len(x.keys)
				}
			}
		}
	}, func(*block, nameSet, *fault) {})
	return counts
}
