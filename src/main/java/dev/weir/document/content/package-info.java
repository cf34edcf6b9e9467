/**
 * Finds the main content of an HTML page, and copies it without boilerplate such as menus.
 *
 * <p>{@link MainContent} runs the steps. {@link PageBoxes} measures each element. Rules then make a
 * {@link ContentDraft}: {@link ProseCore} picks the box with the densest prose, {@link
 * ContentExpander} widens that, and {@link Clutter} drops the link lists within it. Last, the draft
 * is corrected line by line: {@link LineFeatures} describes each line, the learned {@link
 * LineModel} gives it a chance of being content, and {@link LineChoice} decides.
 */
@NullMarked
package dev.weir.document.content;

import org.jspecify.annotations.NullMarked;
