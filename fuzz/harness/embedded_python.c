/* Starts CPython apart from the user's own settings, and without signal handlers, which are the engine's. */
#include "embedded_python.h"

#include <libgen.h>

#include "job.h"

PyMODINIT_FUNC PyInit__native(void);

/* From fuzz/harness/compile_reference.py: mypyc's own module, then those of the reference. */
extern struct _inittab compiled_reference[];

/* CPython never frees some of its memory. The harnesses that hold only C look for leaks. */
const char *__asan_default_options(void) {
    return "detect_leaks=0:malloc_context_size=2:quarantine_size_mb=16";
}

static void require_status(PyStatus status) {
    if (PyStatus_Exception(status))
        job_stop(status.err_msg ? status.err_msg : "Python did not start");
}

static void initialize(void) {
    char program[PATH_MAX], bundled[PATH_MAX + sizeof "/python"];
    snprintf(program, sizeof program, "%s", job_program());
    snprintf(bundled, sizeof bundled, "%s/python", dirname(program));
    const char *home = getenv("GRAM_PYTHON_HOME"), *path = getenv("GRAM_PYTHON_PATH");

    PyPreConfig early;
    PyPreConfig_InitIsolatedConfig(&early);
    early.utf8_mode = 1;
    require_status(Py_PreInitialize(&early));

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.site_import = 0;
    config.buffered_stdio = 0;
    config.write_bytecode = home != NULL; /* A bundle stays as it was built. */
    config.use_hash_seed = 1;             /* The order of a set must not change what an input covers. */
    require_status(PyConfig_SetBytesString(&config, &config.home, home ? home : bundled));
    require_status(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);

    PyObject *joined = PyUnicode_DecodeFSDefault(path ? path : bundled);
    PyObject *entries = joined ? PyObject_CallMethod(joined, "split", "s", ":") : NULL;
    if (!entries || PyList_SetSlice(PySys_GetObject("path"), 0, 0, entries) != 0)
        job_stop(python_error_message());
}

/* Puts a linked module where an import would have. Python 3.11 looks for no built-in module inside a package. */
static bool install(const char *name, PyObject *module) {
    const char *dot = strrchr(name, '.');
    PyObject *parent_name = module ? PyUnicode_FromStringAndSize(name, dot - name) : NULL;
    PyObject *parent = parent_name ? PyImport_Import(parent_name) : NULL;
    return parent && PyObject_SetAttrString(parent, dot + 1, module) == 0 &&
           PyDict_SetItemString(PyImport_GetModuleDict(), name, module) == 0;
}

static bool install_lexers(void) {
    PyObject *program = PyUnicode_DecodeFSDefault(job_program());
    PyObject *library = program ? PyImport_ImportModule(compiled_reference[0].name) : NULL;
    bool sound = library && PyObject_SetAttrString(library, "__file__", program) == 0 &&
                 install("gram._native", PyInit__native());
    for (const struct _inittab *module = compiled_reference + 1; sound && module->name; module++)
        sound = install(module->name, module->initfunc());
    return sound;
}

void python_start(void) {
    PyImport_AppendInittab(compiled_reference[0].name, compiled_reference[0].initfunc);
    initialize();
    if (!install_lexers())
        job_stop(python_error_message());
}

PyObject *python_attribute(const char *module, const char *name) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *imported = PyImport_ImportModule(module);
    PyObject *attribute = imported ? PyObject_GetAttrString(imported, name) : NULL;
    if (type)
        PyErr_Restore(type, value, traceback);
    return attribute;
}

const char *python_error_message(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyObject *text = value ? PyObject_Str(value) : NULL;
    PyObject *bytes = text ? PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace") : NULL;
    return bytes ? PyBytes_AS_STRING(bytes) : "Python failed, and cannot say why";
}
