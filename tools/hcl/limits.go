package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/zclconf/go-cty/cty"
)

// These are listed in docs/limits.md.
const (
	fileBytesMax      = 16 << 20
	repetitionsMax    = 10_000 // The instances of one `count` or `for_each`.
	instancesMax      = 50_000 // Of resources and modules, on one side.
	moduleDepthMax    = 32
	templateDepthMax  = 32
	referenceDepthMax = 5_000
	valueSizeMax      = 1_000_000
	stepsMax          = 3_000_000 // On one side.
	timeMax           = 20 * time.Second
	memoryMax         = 1 << 30
)

// In sizes and steps, this much text counts as one element.
const bytesPerElement = 16

const remedyForSize = "give the JSON of `terraform show -json` for a plan instead"

// budget counts work in steps, so that the same folder is refused on every machine.
type budget struct {
	steps     int
	instances int
}

// spend panics with a fault once the steps are used up. It does so on every later call too, since a
// function call may have swallowed the first panic.
func (b *budget) spend(steps int, at place) {
	if b.steps += steps; b.steps > stepsMax {
		panic(faultAt(at, fmt.Sprintf("evaluating this takes over the limit of %d steps", stepsMax),
			"make the loops smaller, or "+remedyForSize))
	}
}

func (b *budget) addInstances(count int, at place) {
	if b.instances += count; b.instances > instancesMax {
		panic(faultAt(at,
			fmt.Sprintf("with this, there are over the limit of %d resources and modules", instancesMax),
			"make the counts smaller, or "+remedyForSize))
	}
}

// outerSize does not look inside the elements, and so takes constant time.
func outerSize(value cty.Value) int {
	value, _ = value.Unmark()
	switch {
	case !value.IsKnown() || value.IsNull():
		return 1
	case value.Type() == cty.String:
		return 1 + len(value.AsString())/bytesPerElement
	case value.CanIterateElements():
		return 1 + value.LengthInt()
	}
	return 1
}

// sizeUpTo stops counting past `most`, as a value that shares its parts can be exponentially large.
func sizeUpTo(value cty.Value, most int) int {
	if !isCollection(value) {
		return outerSize(value)
	}
	size := 1
	value, _ = value.Unmark()
	for each := value.ElementIterator(); size <= most && each.Next(); {
		_, element := each.Element()
		size += sizeUpTo(element, most-size)
	}
	return size
}

// watchTimeAndMemory returns once either is exceeded. It is for work inside the libraries, such as
// parsing a million open brackets, which takes no steps.
func watchTimeAndMemory(at place) *fault {
	var memory runtime.MemStats
	for began := time.Now(); time.Since(began) < timeMax; {
		time.Sleep(50 * time.Millisecond)
		runtime.ReadMemStats(&memory)
		// A stack doubles when it grows, and the runtime aborts once one nears a gigabyte.
		if memory.HeapInuse+8*memory.StackInuse > memoryMax {
			return faultAt(at, fmt.Sprintf("evaluating this takes over the limit of %d MiB", memoryMax>>20),
				remedyForSize)
		}
	}
	return faultAt(at, fmt.Sprintf("evaluating this takes over the limit of %v", timeMax), remedyForSize)
}
