/** Runs a node on one thread, over authenticated, ordered and reliable TCP links. */
@NullMarked
package dev.faultline.transport;

import org.jspecify.annotations.NullMarked;
