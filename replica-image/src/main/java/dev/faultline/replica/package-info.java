/** The replica process and its supervisor. */
@NullMarked
package dev.faultline.replica;

import org.jspecify.annotations.NullMarked;
