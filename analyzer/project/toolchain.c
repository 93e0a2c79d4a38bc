#include "project/toolchain.h"

#include "project/arguments.h"
#include "project/system_headers.h"
#include "project/targets.h"

#include <string.h>

/* They go ahead of the flags that are there, which so have the last word. */
static void imply(struct flags *flags, const char *line)
{
    g_auto(GStrv) implied = split_command_line(line);
    for (int i = 0; implied && implied[i]; i++)
        g_ptr_array_insert(flags->kept, i, g_strdup(implied[i]));
}

static void imply_vendor(struct flags *flags, const struct vendor *vendor, const char *device)
{
    if (device && vendor->device_flags) {
        g_autofree char *name =
            g_strcanon(g_strdup(device), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-+.", '_');
        g_autofree char *line = vendor->device_flags(name);
        imply(flags, line);
    }
    imply(flags, vendor->predefined);
    if (!vendor->is_like_gcc)
        imply(flags, "-fgnuc-version=0 -U__clang__ -U__llvm__");
}

static void remove_flags(struct flags *flags, const char *option)
{
    for (guint i = flags->kept->len; i-- > 0;) {
        if (g_str_has_prefix(flags->kept->pdata[i], option))
            g_ptr_array_remove_index(flags->kept, i);
    }
}

static void substitute_target(struct flags *flags, const struct foreign_target *foreign)
{
    remove_flags(flags, "--target=");
    /* Options for the machine would be taken for the substitute's. */
    if (*foreign->flags)
        remove_flags(flags, "-m");
    imply(flags, foreign->macros);
    imply(flags, foreign->flags);
    flags_add(flags, "--target=", foreign->substitute);
}

void flags_add_toolchain(struct flags *flags, const struct compiler *compiler, const char *device)
{
    if (compiler->vendor)
        imply_vendor(flags, compiler->vendor, device);
    const char *stated = flags_value(flags, "--target=");
    g_autofree char *target = g_strdup(stated ? stated : compiler->target);
    if (!target)
        return;
    const struct foreign_target *foreign = foreign_target_of(target);
    if (foreign)
        substitute_target(flags, foreign);
    else
        flags_add(flags, "--target=", target);
    if (compiler->is_gcc)
        imply(flags, gcc_type_flags(target));
    const char *chip = flags_value(flags, "-mmcu=");
    g_autofree char *macro = chip ? chip_macro(chip) : NULL;
    if (macro && !flags_settle_macro(flags, macro))
        flags_add(flags, "-D", macro);
    flags_add_target_headers(flags, compiler, target);
}
