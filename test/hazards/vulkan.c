/* Uses Vulkan and no GL. Exits with 77 where there is no Vulkan loader. */
#include <dlfcn.h>
#include <stdint.h>

int main(void)
{
    void *vulkan = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!vulkan)
        return 77;
    int (*instance_version)(uint32_t *) = dlsym(vulkan, "vkEnumerateInstanceVersion");
    uint32_t version;
    return instance_version(&version);
}
