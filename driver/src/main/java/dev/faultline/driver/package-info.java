/** The course of one run, the same on every backend. */
@NullMarked
package dev.faultline.driver;

import org.jspecify.annotations.NullMarked;
