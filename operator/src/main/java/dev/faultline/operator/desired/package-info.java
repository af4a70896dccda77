/** The objects of a run, as pure functions of its Experiment. */
@NullMarked
package dev.faultline.operator.desired;

import org.jspecify.annotations.NullMarked;
