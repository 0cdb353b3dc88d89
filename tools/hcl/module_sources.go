package main

// Where the files of a called module are.

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// download is an entry of the list that `terraform init` keeps.
type download struct{ Key, Source, Version, Dir string }

func (e *evaluator) readDownloads() {
	var manifest struct{ Modules []download }
	path := filepath.Join(e.disk.folder, ".terraform", "modules", "modules.json")
	if source, problem := e.readSource(path); problem == nil && json.Unmarshal(source, &manifest) != nil {
		panic(faultAt(place{File: e.tree.nameOf(path)}, "this list of downloaded modules is damaged",
			"run `terraform get -update`"))
	}
	for _, each := range manifest.Modules {
		e.downloads[each.Key] = each
	}
}

// calledBy returns nil for a module that is not downloaded. `key` joins the names of the calls that
// lead to it.
func (e *evaluator) calledBy(caller *configuration, call *block, key string) *configuration {
	if call.fault != nil {
		return &configuration{fault: call.fault}
	}
	source := strings.ReplaceAll(call.attributes["source"].constantText(), `\`, "/")
	if filepath.IsAbs(source) {
		return e.configurationIn(filepath.Clean(source))
	}
	if strings.HasPrefix(source+"/", "./") || strings.HasPrefix(source+"/", "../") {
		return e.configurationIn(filepath.Join(caller.folder, source))
	}
	if entry, isListed := e.downloads[key]; isListed {
		folder := filepath.Join(e.disk.folder, strings.ReplaceAll(entry.Dir, `\`, "/"))
		if names, _ := e.tree.list(folder); e.configurations[folder] != nil || len(names) > 0 {
			return e.configurationIn(folder)
		}
	}
	return nil
}

// typesUnder adds the resource types of a module and of all that it calls, without evaluating any.
// A module that cannot be read, or is not downloaded and may hold groups, counts as the type "".
func (e *evaluator) typesUnder(c *configuration, key string) nameSet {
	if types := e.typesByFolder[c.folder]; types != nil {
		return types
	}
	types := nameSet{}
	e.typesByFolder[c.folder] = types
	if c.fault != nil {
		types[""] = true
	}
	for _, address := range c.resources {
		types[firstName(address)] = true
	}
	for _, address := range c.calls {
		call := c.blocks[address]
		inner := joinPath(key, call.labels[0])
		if called := e.calledBy(c, call, inner); called != nil {
			for each := range e.typesUnder(called, inner) {
				types[each] = true
			}
		} else if e.rules.mayHoldGroups(call.attributes["source"].constantText()) {
			types[""] = true
		}
	}
	return types
}

var pinnedVersion = regexp.MustCompile(`^=?\s*v?(\d+\.\d+\.\d+)$`)
var refInSource = regexp.MustCompile(`[?&]ref=[^&]+`)

// checkDownload warns if the downloaded copy may not be the one that the call asks for. Both sides
// of a git comparison read one copy, so a change of its version would otherwise look like none.
func (e *evaluator) checkDownload(call *block, key string) {
	entry, isListed := e.downloads[key]
	source, version := call.attributes["source"].constantText(), call.attributes["version"].constantText()
	if !isListed || strings.HasPrefix(source, ".") {
		return
	}
	path := filepath.Join(e.disk.folder, entry.Dir)
	asked, wasAsked := e.askedOfDownloads[path]
	e.askedOfDownloads[path] = source + " " + version
	pinned := pinnedVersion.FindStringSubmatch(version)
	if wasAsked && asked != source+" "+version {
		e.report.warn(path, guessWarning, call.place,
			"the two sides ask for different versions of `module."+key+"`, but both read the one that is downloaded",
			"check the earlier side out elsewhere, run `terraform get` in both, and name it with --before")
	} else if pinned != nil && pinned[1] != strings.TrimPrefix(entry.Version, "v") ||
		refInSource.FindString(source) != refInSource.FindString(entry.Source) {
		e.report.warn(path, guessWarning, call.place,
			fmt.Sprintf("the downloaded copy of `module.%s` is of another version than this asks for", key),
			"run `terraform get -update`; to compare two versions, download each in its own folder and use --before")
	}
}
