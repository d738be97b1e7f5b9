package stored

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"net/url"
	"strconv"
	"strings"

	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/chunks"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
)

// salvage downloads what is in a store that does not open, as files that redis-check-aof can mend.
func (w *World) salvage() {
	w.page.Ask(func(records page.Message, err error) {
		var archive bytes.Buffer
		if err == nil {
			err = pack(tar.NewWriter(&archive), reassemble(records))
		}
		if err != nil {
			w.page.Warn("store.trouble", err)
			return
		}
		w.page.Download("redglass-store.tar", archive.Bytes())
	}, "store-salvage")
}

// reassemble takes each record's key and value, in order. The chunks of a file are joined as far as they fit together,
// and any other record becomes a file of its own, so that nothing is left behind.
func reassemble(records page.Message) (files []persist.File) {
	var names map[string]string
	joined := map[string]int{} // where each file is in files, by its number
	for i := 0; i+1 < len(records); i += 2 {
		key, data := records[i], []byte(records[i+1])
		if key == "0,0" {
			names = fileNames(data)
		}
		number, digits, _ := strings.Cut(key, ",")
		offset, err := strconv.Atoi(digits)
		at, begun := joined[number]
		switch {
		case err == nil && offset == 0 && names[number] != "":
			joined[number] = len(files)
			files = append(files, persist.File{Name: names[number], Data: data})
		case err == nil && begun && 0 <= offset && offset <= len(files[at].Data):
			files[at].Data = append(files[at].Data[:offset], data...)
		default:
			files = append(files, persist.File{Name: "records/" + strconv.Itoa(i/2) + "-" + url.PathEscape(key), Data: data})
		}
	}
	return files
}

// fileNames maps file numbers to names, if the directory can be read.
func fileNames(directory []byte) map[string]string {
	table, err := chunks.Open(directory)
	if err != nil {
		return nil
	}
	names := map[string]string{}
	for _, name := range table.Names() {
		if steps, err := table.Plan(&disk.Batch{Ops: []disk.Op{{Kind: disk.Read, Name: name}}}); err == nil && fs.ValidPath(name) {
			names[strconv.Itoa(int(steps[0].File))] = name
		}
	}
	return names
}

func pack(archive *tar.Writer, files []persist.File) error {
	for _, file := range files {
		if err := archive.WriteHeader(&tar.Header{Name: file.Name, Mode: 0o644, Size: int64(len(file.Data))}); err != nil {
			return err
		}
		if _, err := archive.Write(file.Data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (w *World) erase() {
	w.distrusted = false
	w.page.Ask(func(_ page.Message, err error) {
		if err != nil {
			w.page.Warn("store.trouble", err)
		}
	}, "store-erase")
}
