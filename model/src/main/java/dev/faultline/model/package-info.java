/** Quantities and input errors. */
@NullMarked
package dev.faultline.model;

import org.jspecify.annotations.NullMarked;
