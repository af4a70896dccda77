/** An Experiment's status, as a pure function of what was observed. */
@NullMarked
package dev.faultline.operator.status;

import org.jspecify.annotations.NullMarked;
