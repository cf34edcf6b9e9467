/**
 * Finds the main content of an HTML page, and copies it without boilerplate such as menus.
 *
 * <p>{@link MainContent} runs the steps: {@link PageBoxes} measures each element, {@link ProseCore}
 * picks the one with the densest prose, {@link ContentExpander} widens that, and {@link Clutter}
 * drops the link lists within it.
 */
@NullMarked
package dev.weir.document.content;

import org.jspecify.annotations.NullMarked;
