/** A bank whose clients hold sessions of several steps, and whose total must never change. */
@NullMarked
package dev.faultline.clients.bank;

import org.jspecify.annotations.NullMarked;
