/** Decides when requests are due, sends them, and confirms them. */
@NullMarked
package dev.faultline.clients.load;

import org.jspecify.annotations.NullMarked;
