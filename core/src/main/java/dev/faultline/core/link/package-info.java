/** The model of a network link that the simulator and the real transport share. */
@NullMarked
package dev.faultline.core.link;

import org.jspecify.annotations.NullMarked;
