// A host that already has libraries of its own, visible to all, when it opens a plug-in that uses Tessera:
//   late_host LIBRARY... PLUG_IN MODEL PICTURE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef int draw_function(int count, char **arguments);

int main(int count, char **arguments) {
    const int plug_in = count - 3;
    void *opened = NULL;
    for (int i = 1; i <= plug_in; i++) {
        opened = dlopen(arguments[i], RTLD_NOW | (i < plug_in ? RTLD_GLOBAL : RTLD_LOCAL));
        if (opened == NULL) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
    }
    void *symbol = opened != NULL ? dlsym(opened, "draw") : NULL;
    if (symbol == NULL) {
        fprintf(stderr, "the plug-in has no function called draw\n");
        return 1;
    }
    draw_function *draw = NULL;
    memcpy(&draw, &symbol, sizeof draw);
    return draw(3, arguments + plug_in);
}
