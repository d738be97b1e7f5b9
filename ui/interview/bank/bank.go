// Package bank reads the interview trainer's files: questions, "myth or fact" cards and challenges, by topic.
// docs/interview.md describes the format.
package bank

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/text"
)

// The files are in Folder, and Index lists the others.
const (
	Folder = "static/interview/"
	Index  = "index.md"
)

// A Kind is a kind of item. It names the items' folder, and their part of the address.
type Kind string

// The kinds.
const (
	Questions  Kind = "questions"
	Cards      Kind = "cards"
	Challenges Kind = "challenges"
)

// Fact is the verdict of a card whose claim holds as it stands.
const Fact = "fact"

// Levels are the difficulties, from the lowest.
func Levels() []string { return []string{"easy", "medium", "hard"} }

// Verdicts are what a card may say of its claim.
func Verdicts() []string { return []string{Fact, "partial", "dated", "wrong"} }

// A Topic has at most one file of each kind. Like every title here, its own holds both languages for [markup.Pick].
type Topic struct {
	ID, Title string
	// Lessons is a line of links to those that teach it.
	Lessons string
	Files   []string
}

// An Item is a question, a card or a challenge.
type Item struct {
	Kind  Kind
	Topic *Topic
	ID    string
	// Tag is a card's verdict, or else a level.
	Tag string
	// Title is the question, the claim or the name of the task.
	Title string
	// Body is the short answer, what Redis 7.2 does, or the task.
	Body []markup.Block
	// Steps are the experiment, or what a challenge starts from.
	Steps []experiment.Step
	// Borrowed names the item whose experiment this one shares, if any.
	Borrowed string

	FollowUp       string
	FollowUpAnswer []markup.Block
	// Version says when a card's subject changed.
	Version string
	Challenge
}

// Name is unique in the bank. It is the item's address under "#/interview/".
func (it *Item) Name() string { return string(it.Kind) + "/" + it.ID }

// Words returns the item's prose as plain text, and the names of the commands that it runs, for searching.
func (it *Item) Words(lang text.Lang) (prose string, commands []string) {
	words := []string{markup.Words(lang, it.Body), markup.Plain(lang, it.FollowUp), markup.Words(lang, it.FollowUpAnswer)}
	for _, step := range it.Steps {
		if step.Kind == experiment.Command && !slices.Contains(commands, step.Args[0]) {
			commands = append(commands, step.Args[0])
		}
	}
	return strings.Join(words, " "), commands
}

// A Bank is all the items, in the order of their topics.
type Bank struct {
	Topics []*Topic
	Items  []*Item
}

// Find returns the item that has a name, or nil.
func (b *Bank) Find(name string) *Item {
	kind, id, _ := strings.Cut(name, "/")
	if i := slices.IndexFunc(b.Items, func(it *Item) bool { return it.ID == id && it.Kind == Kind(kind) }); i >= 0 {
		return b.Items[i]
	}
	return nil
}

// Select returns the items that keep accepts.
func (b *Bank) Select(keep func(*Item) bool) []*Item {
	return slices.DeleteFunc(slices.Clone(b.Items), func(it *Item) bool { return !keep(it) })
}

// Of returns the items of a kind.
func (b *Bank) Of(kind Kind) []*Item { return b.Select(func(it *Item) bool { return it.Kind == kind }) }

// A Fetcher gets a file by its path in the site, at once or later.
type Fetcher func(path string, done func(content string, err error))

// Load fetches the index and then every file that it lists. It calls done once, with a bank or with every mistake.
func Load(fetch Fetcher, done func(*Bank, error)) {
	fetch(Folder+Index, func(index string, err error) {
		topics := parseIndex(index)
		var files []string
		for _, topic := range topics {
			files = append(files, topic.Files...)
		}
		if len(files) == 0 {
			done(nil, errors.Join(err, errors.New(Index+" lists no files")))
			return
		}
		contents, failures := map[string]string{}, []error{}
		for _, file := range files {
			fetch(Folder+file, func(content string, err error) {
				contents[file], failures = content, append(failures, err)
				if len(failures) < len(files) {
					return
				}
				if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
					done(nil, failures[i])
				} else {
					done(assemble(topics, contents))
				}
			})
		}
	})
}

// parseIndex takes each "## id: Title" as a topic, its paragraph as the lessons, and its bullets as its files' folders.
func parseIndex(source string) (topics []*Topic) {
	blocks, _ := markup.Parse(source, 1) // a link that leads nowhere is the tests' to find
	for _, b := range blocks {
		if id, title, ok := strings.Cut(b.Text, ": "); ok && b.Level == 2 {
			topics = append(topics, &Topic{ID: id, Title: title})
		} else if len(topics) > 0 {
			topic := topics[len(topics)-1]
			topic.Lessons += b.Text
			for _, folder := range b.Items {
				topic.Files = append(topic.Files, folder+"/"+topic.ID+".md")
			}
		}
	}
	return topics
}

func assemble(topics []*Topic, contents map[string]string) (*Bank, error) {
	b := &Bank{Topics: topics}
	var mistakes []error
	for _, topic := range topics {
		for _, file := range topic.Files {
			items, problems := Parse(Kind(path.Dir(file)), contents[file])
			for _, problem := range problems {
				mistakes = append(mistakes, errors.New(file+": "+problem.Error()))
			}
			for _, it := range items {
				if b.Find(it.Name()) != nil {
					mistakes = append(mistakes, errors.New(file+": there is another "+it.Name()))
				}
				it.Topic, b.Items = topic, append(b.Items, it)
			}
		}
	}
	for _, it := range b.Select(func(it *Item) bool { return it.Borrowed != "" }) {
		if lender := b.Find(it.Borrowed); lender != nil && lender.Borrowed == "" && lender.Steps != nil {
			it.Steps = lender.Steps
		} else {
			mistakes = append(mistakes, errors.New(it.Name()+": "+it.Borrowed+" has no experiment of its own"))
		}
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	}
	return b, nil
}
