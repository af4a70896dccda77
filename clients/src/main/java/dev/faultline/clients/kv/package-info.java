/** The key-value store, its clients, and the check that what they saw is linearizable. */
@NullMarked
package dev.faultline.clients.kv;

import org.jspecify.annotations.NullMarked;
