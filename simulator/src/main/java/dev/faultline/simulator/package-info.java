/** Runs an experiment in virtual time on one thread, the same for a given seed. */
@NullMarked
package dev.faultline.simulator;

import org.jspecify.annotations.NullMarked;
