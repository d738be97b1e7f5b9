// Package powercut cuts the power after every file operation of seeded runs, and checks what a restart finds.
package powercut
