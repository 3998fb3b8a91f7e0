/* Uses no GL. Built static, 32-bit and plain. */
int main(void)
{
    return 0;
}
