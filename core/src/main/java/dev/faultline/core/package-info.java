/** The seams between what every backend shares and what each one brings. */
@NullMarked
package dev.faultline.core;

import org.jspecify.annotations.NullMarked;
