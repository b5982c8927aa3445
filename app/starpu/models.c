/* Performance models through libstarpu. It is never initialised, so it writes nothing to disk. */
#include <stdio.h>
#include <unistd.h>

#include <starpu.h>

#include "child.h"

/* Its parser can spin for ever on a file that ends inside a comment. */
#define PATIENCE_S 10

typedef void Printer(const char *arch, const struct starpu_perfmodel_per_arch *model);

static struct starpu_perfmodel loaded;

static int load(const char *path) {
    alarm(PATIENCE_S);
    int status = starpu_perfmodel_load_file(path, &loaded);
    alarm(0);
    if (status == 0)
        return LENS_CHILD_DONE;
    fputs("it finds no model in the file\n", stderr);
    return LENS_CHILD_REJECTED;
}

int lens_child_check_model(const char *path) {
    int major = 0, minor = 0, release = 0;
    starpu_get_version(&major, &minor, &release);
    printf("StarPU %d.%d.%d\n", major, minor, release);
    fflush(stdout);
    return load(path);
}

static int print_each_arch(const char *path, const char *header, Printer *print) {
    int status = load(path);
    if (status != LENS_CHILD_DONE)
        return status;
    puts(header);
    for (int comb = 0; comb < starpu_perfmodel_get_narch_combs(); comb++) {
        struct starpu_perfmodel_arch *arch = starpu_perfmodel_arch_comb_fetch(comb);
        for (unsigned implementation = 0; implementation < STARPU_MAXIMPLEMENTATIONS;
             implementation++) {
            const struct starpu_perfmodel_per_arch *model =
                starpu_perfmodel_get_model_per_arch(&loaded, arch, implementation);
            if (!model)
                continue;
            char name[256];
            starpu_perfmodel_get_arch_name(arch, name, sizeof name, implementation);
            print(name, model);
        }
    }
    return LENS_CHILD_DONE;
}

static void print_history(const char *arch, const struct starpu_perfmodel_per_arch *model) {
    for (const struct starpu_perfmodel_history_list *at = model->list; at; at = at->next)
        printf("%s,%08x,%zu,%.15g,%.15g,%u\n", arch, at->entry->footprint, at->entry->size,
               at->entry->mean, at->entry->deviation, at->entry->nsample);
}

static void print_fit(const char *arch, const struct starpu_perfmodel_per_arch *model) {
    const struct starpu_perfmodel_regression_model *fit = &model->regression;
    if (fit->nsample > 0)
        printf("%s,%.15g,%.15g,%.15g,%.15g,%.15g\n", arch, fit->alpha, fit->beta, fit->a, fit->b,
               fit->c);
}

int lens_child_print_model(const char *path) {
    return print_each_arch(path, "arch,footprint,size_bytes,mean_us,deviation_us,samples",
                           print_history);
}

int lens_child_print_fits(const char *path) {
    return print_each_arch(path, "arch,alpha,beta,a,b,c", print_fit);
}
