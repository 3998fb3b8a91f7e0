/* The calls that cost time. Their arguments matter only to a profiler's counters. */
#include "driver.h"

static void run_work(struct context *context, const struct command *command)
{
    require(context, !context->multiview || !context->elapsed_query,
            "several views under an elapsed query");
    struct cost cost = noisy_call(command->cost);
    timeline_work(context, cost);
    if (!command->op)
        context->sampled_texture = context->texture;
    if (context->list_account)
        ledger_charge(context->list_account, 0, cost);
    else
        ledger_charge(command->op ? ledger_op(command->op) : context->program_account, 1, cost);
}

static struct command work(const char *op)
{
    return (struct command){.run = run_work, .op = op, .cost = scripted_cost()};
}

static void draw(const char *call, enum api apis)
{
    dispatch(enter(call, apis), work(NULL));
}

/* For the calls that run at once even while a list is open. */
static struct context *work_now(const char *call, const char *op)
{
    struct context *context = enter(call, ANY_API);
    struct command command = work(op);
    if (context)
        run_work(context, &command);
    return context;
}

static void run_begin(struct context *context, const struct command *command)
{
    require(context, !context->inside_begin, "glBegin inside glBegin");
    context->inside_begin = true;
}

static void run_end(struct context *context, const struct command *command)
{
    if (!require(context, context->inside_begin, "glEnd without glBegin"))
        return;
    context->inside_begin = false;
    run_work(context, command);
}

void glBegin(GLenum mode)
{
    dispatch(enter(__func__, COMPAT), (struct command){.run = run_begin});
}

void glEnd(void)
{
    dispatch(enter_anywhere(__func__, COMPAT),
             (struct command){.run = run_end, .cost = scripted_cost()});
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    draw(__func__, ANY_API);
}

void glDrawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    draw(__func__, ANY_API);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
    draw(__func__, ANY_API);
}

void glDrawElementsInstanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                             GLsizei instances)
{
    draw(__func__, ANY_API);
}

void glMultiDrawArrays(GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws)
{
    draw(__func__, DESKTOP);
}

void glDispatchCompute(GLuint x, GLuint y, GLuint z)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context || !require(context, has_version(context, 43, 31), "not in this version"))
        return;
    struct cost cost = noisy_call(scripted_cost());
    timeline_dispatch(context, cost);
    ledger_charge(context->program_account, 1, cost);
}

void glClear(GLbitfield mask)
{
    struct context *context = enter(__func__, ANY_API);
    if (mask)
        dispatch(context, work("clear"));
}

void glTexImage2D(GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels)
{
    dispatch(enter(__func__, ANY_API), work("tex_image"));
}

static void run_texture_update(struct context *context, const struct command *command)
{
    if (fake_settings()->upload_waits && context->texture &&
        context->texture == context->sampled_texture)
        timeline_wait(context);
    run_work(context, command);
}

void glTexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                     GLenum format, GLenum type, const void *pixels)
{
    struct command command = work("tex_image");
    command.run = run_texture_update;
    dispatch(enter(__func__, ANY_API), command);
}

static void run_blit(struct context *context, const struct command *command)
{
    if (fake_settings()->blit_waits)
        timeline_wait(context);
    run_work(context, command);
}

void glBlitFramebuffer(GLint from_x0, GLint from_y0, GLint from_x1, GLint from_y1, GLint to_x0,
                       GLint to_y0, GLint to_x1, GLint to_y1, GLbitfield mask, GLenum filter)
{
    struct command command = work("blit_framebuffer");
    command.run = run_blit;
    dispatch(enter(__func__, ANY_API), command);
}

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    work_now(__func__, "buffer_data");
}

void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    work_now(__func__, "buffer_data");
}

void glGenerateMipmap(GLenum target)
{
    work_now(__func__, "generate_mipmap");
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels)
{
    struct context *context = work_now(__func__, "read_pixels");
    if (context)
        timeline_drain(context);
}
