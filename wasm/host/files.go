//go:build wasip1

package host

import (
	"errors"
	"unsafe"

	"github.com/redglass/redglass/persist/chunks"
	"github.com/redglass/redglass/persist/disk"
)

// The exports in this file are called by files.ts. Those that can fail output the error's text, or nothing.

type queuedBatch struct {
	*disk.Batch
	stored func(*disk.Batch, error)
}

var (
	table *chunks.Table
	queue []queuedBatch
	steps []chunks.Step // the plan for queue[0], while the host carries it out
	plan  []float64
)

// Store queues a batch for the host's table of chunks. The host calls stored, usually a node's method of that name,
// when the batch has been committed or has failed.
func Store(batch *disk.Batch, stored func(*disk.Batch, error)) {
	queue = append(queue, queuedBatch{batch, stored})
}

// Storing reports whether any batch has yet to be stored.
func Storing() bool { return len(queue) > 0 }

//go:wasmexport files_open
func filesOpen(directory uint32) unsafe.Pointer {
	var err error
	table, err = chunks.Open(Input(directory))
	return OutputError(err)
}

// filesPlan outputs nothing if no batch waits. Otherwise it outputs float64 values: whether the batch is durable,
// then each step's action, file, offset, data address and data length.
//
//go:wasmexport files_plan
func filesPlan(uint32) unsafe.Pointer {
	for len(queue) > 0 {
		var err error
		if steps, err = table.Plan(queue[0].Batch); err != nil {
			finishBatch(err)
			continue
		}
		plan = append(plan[:0], 0)
		if queue[0].Durable() {
			plan[0] = 1
		}
		for _, step := range steps {
			address := uintptr(unsafe.Pointer(unsafe.SliceData(step.Data)))
			plan = append(plan, float64(step.Action), float64(step.File), float64(step.Offset), float64(address), float64(len(step.Data)))
		}
		return OutputWithoutYield(unsafe.Slice((*byte)(unsafe.Pointer(&plan[0])), 8*len(plan)))
	}
	return OutputWithoutYield(nil)
}

//go:wasmexport files_found
func filesFound(chunk, step uint32, offset float64) unsafe.Pointer {
	return OutputError(steps[step].Found(int64(offset), Input(chunk)))
}

//go:wasmexport files_done
func filesDone(failure uint32) unsafe.Pointer {
	if failure > 0 {
		finishBatch(errors.New(string(Input(failure))))
	} else {
		table.Commit()
		finishBatch(nil)
	}
	return Output(nil)
}

func finishBatch(err error) {
	first := queue[0]
	queue[0], queue, steps = queuedBatch{}, queue[1:], nil
	first.stored(first.Batch, err)
}
