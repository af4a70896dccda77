/** Checks resources and fills in their defaults, and writes a plan as resources again. */
@NullMarked
package dev.faultline.model.planning;

import org.jspecify.annotations.NullMarked;
