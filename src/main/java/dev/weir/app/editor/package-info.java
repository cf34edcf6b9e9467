/**
 * The recipe editor of the console: loads pages through the service, and changes recipes by clicks.
 */
@NullMarked
package dev.weir.app.editor;

import org.jspecify.annotations.NullMarked;
