package player

// Backlog returns how many steps come after the one on the stage.
func (pl *Player) Backlog() int {
	if pl.Scene() == nil {
		return 0
	}
	return countFrames(pl.scenes[pl.scene:]) - pl.step - 1
}

// Queue appends a scene that is played when those before it have been. It takes no step off the stage early.
func (pl *Player) Queue(scene *Scene) {
	shown := pl.Scene()
	if shown == nil {
		pl.Add(scene)
		return
	}
	step, playing, dueAt, later := pl.step, pl.playing || pl.atEnd(), pl.dueAt, len(pl.scenes)-pl.scene
	pl.Add(scene)
	pl.Seek(len(pl.scenes)-1-later, step)
	pl.playing, pl.dueAt = playing, dueAt
}
