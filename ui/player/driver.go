package player

// A Driver plays and steps. A player is its own, unless it shows a world that goes on past the end of its history.
type Driver interface {
	Playing() bool
	Toggle()
	Back()
	Forward()
}

func (pl *Player) driver() Driver {
	if pl.Driver != nil {
		return pl.Driver
	}
	return pl
}

// Drive shows a step of the one scene that a [Driver] keeps. The driver learns of the slider from [Player.Position].
func (pl *Player) Drive(scene *Scene, step int) {
	pl.scenes, pl.scene, pl.step, pl.first, pl.last = append(pl.scenes[:0], scene), 0, step, 0, 0
}
